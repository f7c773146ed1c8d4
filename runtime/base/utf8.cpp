#include <algorithm>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/utf8.hpp>

namespace reins {

// The library also takes the byte that shows a sequence to be wrong, which may be a good letter or a quote.
std::optional<char32_t> take_character(std::string_view& text) {
  const char* end = text.data();
  const char32_t code = boost::nowide::utf::utf_traits<char>::decode(end, text.data() + text.size());
  const bool valid = boost::nowide::utf::is_valid_codepoint(code);
  text.remove_prefix(valid ? end - text.data() : 1);
  return valid ? std::optional(code) : std::nullopt;
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const char* start = bytes.data();
    text += take_character(bytes) ? std::string_view(start, bytes.data()) : replacement_character;
  }
  return text;
}

std::string_view without_byte_order_mark(std::string_view text, std::string_view name) {
  const std::string_view start = text.substr(0, 2);
  if (start == "\xFF\xFE" || start == "\xFE\xFF" || std::ranges::count(start, '\0') > 0) {
    throw BadInput(fmt::format("{} is UTF-16 or no text at all; save it as UTF-8", name));
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

}  // namespace reins
