#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/text.hpp>
#include <reins/runtime/can/candump.hpp>
#include <reins/runtime/can/words.hpp>

namespace reins::can {
namespace {

[[noreturn]] void refuse_word(std::string_view expected, std::string_view found) {
  throw BadInput(found.empty()
                     ? fmt::format("expected {}, but the line ends", expected)
                     : fmt::format("expected {}, not '{}'", expected, printable(found.substr(0, 40))));
}

// As integers: a double cannot hold today's date to the nanosecond.
Duration parse_log_time(std::string_view word) {
  const std::size_t point = word.find('.');
  if (point != std::string_view::npos && word.ends_with(')')) {
    const std::string_view digits = word.substr(point + 1, word.size() - point - 2);
    std::uint32_t seconds = 0;
    std::uint32_t nanoseconds = 0;
    if (read_decimal(word.substr(1, point - 1), seconds) && digits.size() <= 9 &&
        read_decimal(digits, nanoseconds)) {
      for (std::size_t place = digits.size(); place < 9; ++place) {
        nanoseconds *= 10;
      }
      return std::chrono::seconds(seconds) + Duration(nanoseconds);
    }
  }
  refuse_word("seconds such as (1.500000)", word);
}

// An error frame's id has bit 29 set, which no real id has.
bool is_error_id(std::string_view id) {
  std::uint32_t value = 0;
  return id.size() == 8 && id.front() == '2' && read_hex(id, value);
}

void read_log_form(LogEntry& entry, std::string_view word, std::string_view rest) {
  entry.error = word.starts_with('2') && is_error_id(word.substr(0, word.find('#')));
  if (!entry.error) {
    entry.frame = parse_frame(word);
  }
  std::string_view surplus = take_word(rest);
  if (surplus == "R" || surplus == "T") {  // The direction.
    surplus = take_word(rest);
  }
  if (!surplus.empty()) {
    refuse_word("the end of the line", surplus);
  }
}

void read_screen_form(LogEntry& entry, std::string_view id, std::string_view rest) {
  Frame& frame = entry.frame;
  if (id == "RX" || id == "TX") {  // With -x, two FD flags follow the direction.
    frame.bit_rate_switch = take_word(rest) == "B";
    take_word(rest);
    id = take_word(rest);
  }
  const std::string_view length = take_word(rest);
  std::uint8_t size = 0;
  if (!length.starts_with('[') || !length.ends_with(']') ||
      !read_decimal(length.substr(1, length.size() - 2), size)) {
    refuse_word("a frame such as 123#01AB or 123 [2] 01 AB", id);
  }
  entry.error = is_error_id(id);
  if (entry.error) {
    return;
  }
  frame.id = parse_id(id);
  frame.fd = length.size() == 4;
  if (size != sizes_by_code[length_code(size)] || (!frame.fd && size > max_classic_size)) {
    refuse_word("a length that a CAN frame can have", length);
  }
  std::string_view word = take_word(rest);
  if (word == "remote" && !frame.fd) {
    frame.remote = true;
    frame.size = size;
    return;
  }
  for (; frame.size < size; word = take_word(rest)) {
    if (word.size() != 2 || !read_hex(word, frame.data[frame.size++])) {
      refuse_word(fmt::format("{} bytes in hexadecimal", size), word);
    }
  }
  if (!word.empty() && !word.starts_with('\'')) {  // With -a, the bytes follow again as text.
    refuse_word(fmt::format("no more than {} bytes", size), word);
  }
}

}  // namespace

[[gnu::flatten]] LogEntry parse_log_line(std::string_view line) {
  LogEntry entry;
  std::string_view word = take_word(line);
  if (word.starts_with('(')) {
    entry.time = parse_log_time(word);
    word = take_word(line);
  }
  entry.interface = word;
  word = take_word(line);
  if (word.find('#') != std::string_view::npos) {
    read_log_form(entry, word, line);
  } else {
    read_screen_form(entry, word, line);
  }
  return entry;
}

Line to_log_line(Duration time, std::string_view interface, const Frame& frame) {
  return Line().text("(").seconds(time, 10).text(") ").text(interface).text(" ").frame(frame).text("\n");
}

}  // namespace reins::can
