#pragma once

// Files, ROS strings and command lines may hold any bytes. What Reins writes is UTF-8.

#include <optional>
#include <string>
#include <string_view>

namespace reins {

/// What stands for a byte that is not UTF-8.
inline constexpr std::string_view replacement_character = "\uFFFD";

/// Takes the first character off `text`, which must not be empty. None, for one byte, if it is not UTF-8.
std::optional<char32_t> take_character(std::string_view& text);

/// Whether a terminal may obey it.
constexpr bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

std::string valid_utf8(std::string_view bytes);

/// The text of a file. Throws BadInput, beginning with `name`, if it is UTF-16.
std::string_view without_byte_order_mark(std::string_view text, std::string_view name);

}  // namespace reins
