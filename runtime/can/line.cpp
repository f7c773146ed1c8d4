#include <reins/runtime/can/line.hpp>

namespace reins::can {

Line& Line::text(std::string_view piece) {
  size_ += piece.copy(letters_.data() + size_, letters_.size() - size_);
  return *this;
}

Line& Line::number(std::uint64_t value, unsigned base, std::size_t digits) {
  if (value >= base || digits > 1) {
    number(value / base, base, digits > 1 ? digits - 1 : 1);
  }
  return text(std::string_view("0123456789ABCDEF").substr(value % base, 1));
}

Line& Line::bytes(std::span<const std::uint8_t> payload, std::string_view before_each) {
  for (const std::uint8_t byte : payload) {
    text(before_each).hex(byte, 2);
  }
  return *this;
}

Line& Line::seconds(Duration time, std::size_t whole_digits) {
  return number(time / 1s, 10, whole_digits).text(".").number(time % 1s / 1us, 10, 6);
}

Line& Line::frame(const Frame& spelt) {
  id(spelt.id).text("#");
  if (spelt.remote) {
    return spelt.size == 0 ? text("R") : text("R").hex(spelt.size);
  }
  if (spelt.fd) {
    text(spelt.bit_rate_switch ? "#1" : "#0");
  }
  return bytes(spelt.payload());
}

}  // namespace reins::can
