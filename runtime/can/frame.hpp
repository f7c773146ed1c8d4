#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace reins::can {

/// A standard and an extended id of equal value are different frames.
struct Id {
  std::uint32_t value = 0;
  bool extended = false;

  auto operator<=>(const Id&) const = default;
};

/// A classic or FD frame. Bytes of `data` past `size` are zero.
struct Frame {
  Id id;
  std::uint8_t size = 0;
  bool fd = false;
  bool bit_rate_switch = false;
  bool remote = false;
  std::array<std::uint8_t, 64> data{};

  std::span<const std::uint8_t> payload() const { return {data.data(), size}; }
  bool operator==(const Frame&) const = default;
};

/// As cansend spells them: "2A0" and "00000301"; "2A0#DC05", "123#R4" and "123##1AB". Parsing throws
/// BadInput.
std::string to_string(Id id);
std::string to_string(const Frame& frame);
Id parse_id(std::string_view text);
Frame parse_frame(std::string_view text);

}  // namespace reins::can
