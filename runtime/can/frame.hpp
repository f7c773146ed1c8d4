#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace reins::can {

/// A standard and an extended id of equal value are different frames.
struct Id {
  std::uint32_t value = 0;
  bool extended = false;

  auto operator<=>(const Id&) const = default;  // NOLINT(modernize-use-nullptr): it means a 0.
};

inline constexpr std::uint32_t max_standard_id = 0x7FF;
inline constexpr std::uint32_t max_extended_id = 0x1FFFFFFF;
inline constexpr std::size_t max_classic_size = 8;
inline constexpr std::size_t max_fd_size = 64;

/// The sizes that the wire can carry, by data length code.
inline constexpr std::array<std::uint8_t, 16> sizes_by_code{0, 1,  2,  3,  4,  5,  6,  7,
                                                            8, 12, 16, 20, 24, 32, 48, 64};

/// The code of the smallest frame that holds `size` bytes, or of the largest.
constexpr std::uint8_t length_code(std::size_t size) {
  std::uint8_t code = 0;
  while (code < 15 && sizes_by_code[code] < size) {
    ++code;
  }
  return code;
}

/// A classic or FD frame. Bytes of `data` past `size` are zero.
struct Frame {
  Id id;
  std::uint8_t size = 0;
  bool fd = false;
  bool bit_rate_switch = false;
  bool remote = false;
  std::array<std::uint8_t, max_fd_size> data{};

  std::span<const std::uint8_t> payload() const { return {data.data(), size}; }
  bool operator==(const Frame&) const = default;
};

/// As cansend spells them: "2A0" and "00000301"; "2A0#DC05", "123#R4" and "123##1AB". Parsing throws
/// BadInput.
std::string to_string(Id id);
std::string to_string(const Frame& frame);
Id parse_id(std::string_view text);
Frame parse_frame(std::string_view text);

/// Adds bytes given as pairs of hexadecimal digits. Throws BadInput if they are not, or do not fit.
void append_bytes(Frame& frame, std::string_view hex);

}  // namespace reins::can
