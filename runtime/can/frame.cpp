#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/can/frame.hpp>
#include <reins/runtime/can/line.hpp>
#include <reins/runtime/can/words.hpp>

namespace reins::can {
namespace {

constexpr unsigned bit_rate_switch_flag = 1;

}  // namespace

std::string to_string(Id id) { return std::string(Line().id(id).view()); }

std::string to_string(const Frame& frame) { return std::string(Line().frame(frame).view()); }

Id parse_id(std::string_view text) {
  Id id{.extended = text.size() == 8};
  if ((text.size() != 3 && !id.extended) || !read_hex(text, id.value)) {
    throw BadInput(
        fmt::format("'{:.40}' is not a CAN id: that is 3 hexadecimal digits, or 8 if extended", text));
  }
  const std::uint32_t limit = id.extended ? max_extended_id : max_standard_id;
  if (id.value > limit) {
    throw BadInput(
        fmt::format("the CAN id {} is above {:X}, the largest of {} digits", text, limit, text.size()));
  }
  return id;
}

void append_bytes(Frame& frame, std::string_view hex) {
  const std::size_t limit = frame.fd ? max_fd_size : max_classic_size;
  for (std::string_view rest = hex; !rest.empty(); rest.remove_prefix(2)) {
    if (rest.front() == '.') {  // cansend allows one before each byte.
      rest.remove_prefix(1);
    }
    std::uint8_t byte = 0;
    if (rest.size() < 2 || !read_hex(rest.substr(0, 2), byte)) {
      throw BadInput(fmt::format("'{:.40}' is not pairs of hexadecimal digits", hex));
    }
    if (frame.size == limit) {
      throw BadInput(fmt::format("{} frame holds at most {} bytes", frame.fd ? "an FD" : "a classic", limit));
    }
    frame.data[frame.size++] = byte;
  }
}

Frame parse_frame(std::string_view text) {
  const std::size_t mark = text.find('#');
  if (mark == std::string_view::npos) {
    throw BadInput(fmt::format("'{:.40}' is not a CAN frame such as 2A0#DC05", text));
  }
  Frame frame{.id = parse_id(text.substr(0, mark))};
  std::string_view rest = text.substr(mark + 1);
  if (rest.starts_with('R') || rest.starts_with('r')) {
    frame.remote = true;
    if (rest.size() > 1 && (!read_hex(rest.substr(1), frame.size) || frame.size > max_classic_size)) {
      throw BadInput(fmt::format("in '{:.40}', R takes a length from 0 to 8", text));
    }
    return frame;
  }
  if (rest.starts_with('#')) {
    unsigned flags = 0;
    if (!read_hex(rest.substr(1, 1), flags)) {
      throw BadInput(fmt::format("in '{:.40}', ## takes one digit of flags", text));
    }
    frame.fd = true;
    frame.bit_rate_switch = (flags & bit_rate_switch_flag) != 0;
    rest.remove_prefix(2);
  }
  append_bytes(frame, rest);
  frame.size = sizes_by_code[length_code(frame.size)];  // Padded, as cansend and controllers do.
  return frame;
}

}  // namespace reins::can
