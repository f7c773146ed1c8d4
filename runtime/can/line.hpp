#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <reins/runtime/base/time.hpp>
#include <reins/runtime/can/frame.hpp>

namespace reins::can {

/// Text about one frame. It never allocates, so a signal handler may build one. What does not fit is left
/// off.
class Line {
 public:
  Line& text(std::string_view piece);
  /// Upper case, and padded with zeros to `digits`.
  Line& hex(std::uint64_t value, std::size_t digits = 1) { return number(value, 16, digits); }
  /// 3 digits, or 8 if extended.
  Line& id(Id frame_id) { return hex(frame_id.value, frame_id.extended ? 8 : 3); }
  Line& bytes(std::span<const std::uint8_t> payload, std::string_view before_each = {});
  /// To the microsecond: "1.500000".
  Line& seconds(Duration time, std::size_t whole_digits = 1);
  /// As cansend spells it.
  Line& frame(const Frame& spelt);

  std::string_view view() const { return {letters_.data(), size_}; }

 private:
  Line& number(std::uint64_t value, unsigned base, std::size_t digits);

  std::array<char, 256> letters_{};
  std::size_t size_ = 0;
};

}  // namespace reins::can
