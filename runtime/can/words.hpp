#pragma once

// For CAN's line-based text formats.

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string_view>

namespace reins::can {

inline constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

/// Takes the first word off `text`; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto* first = std::find_if_not(text.begin(), text.end(), is_blank);
  const auto* last = std::find_if(first, text.end(), is_blank);
  text = {last, text.end()};
  return {first, last};
}

/// Whether the whole of `text` is a decimal number that fits.
template <class Number>
bool read_decimal(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

/// The same in hexadecimal. A table is several times faster here than std::from_chars, which branches.
template <std::unsigned_integral Number>
bool read_hex(std::string_view text, Number& number) {
  static constexpr auto digits = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(16);
    for (std::uint8_t value = 0; value < 16; ++value) {
      values["0123456789ABCDEF"[value]] = values["0123456789abcdef"[value]] = value;
    }
    return values;
  }();
  number = 0;
  for (const unsigned char letter : text) {
    if (digits[letter] == 16 || number > std::numeric_limits<Number>::max() / 16) {
      return false;
    }
    number = static_cast<Number>(number * 16 + digits[letter]);
  }
  return !text.empty();
}

}  // namespace reins::can
