#pragma once

// For CAN's line-based text formats.

#include <algorithm>
#include <charconv>
#include <string_view>

namespace reins::can {

/// Takes the first word off `text`; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const auto* first = std::find_if_not(text.begin(), text.end(), blank);
  const auto* last = std::find_if(first, text.end(), blank);
  text = {last, text.end()};
  return {first, last};
}

/// Whether the whole of `text` is a number that fits.
template <class Number>
bool read_number(std::string_view text, Number& number, int base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end();
}

template <class Number>
bool read_hex(std::string_view text, Number& number) {
  return read_number(text, number, 16);
}

}  // namespace reins::can
