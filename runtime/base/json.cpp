#include <algorithm>
#include <cmath>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/format.h>

#include <reins/runtime/base/from_json.hpp>
#include <reins/runtime/base/utf8.hpp>

namespace reins {
namespace {

// Boost lets bytes that are not UTF-8 through, and U+007F to U+009F.
void append_string(std::string& text, std::string_view bytes) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  // Every key is plain, and the black box writes thousands a second.
  if (std::ranges::all_of(bytes, is_plain)) {
    text.append("\"").append(bytes).append("\"");
    return;
  }
  const std::string quoted = boost::json::serialize(boost::json::string_view(bytes));
  for (std::string_view rest = quoted; !rest.empty();) {
    const char* start = rest.data();
    if (const auto code = take_character(rest); !code) {
      text += replacement_character;
    } else if (is_control(*code)) {
      text += fmt::format("\\u{:04x}", std::uint32_t{*code});
    } else {
      text.append(start, rest.data());
    }
  }
}

// Boost 1.81 writes 1.25 as 1.25E0, and NaN as NaN.
void append_text(std::string& text, const Json& json) {
  const char* separator = "";
  if (const auto* object = json.if_object()) {
    text += '{';
    for (const auto& member : *object) {
      append_string(text.append(std::exchange(separator, ",")), member.key());
      append_text(text.append(":"), member.value());
    }
    text += '}';
  } else if (const auto* array = json.if_array()) {
    text += '[';
    for (const auto& element : *array) {
      append_text(text.append(std::exchange(separator, ",")), element);
    }
    text += ']';
  } else if (const auto* string = json.if_string()) {
    append_string(text, *string);
  } else if (const auto* number = json.if_double()) {
    text += std::isfinite(*number) ? fmt::format("{}", *number) : "null";
  } else {
    text += boost::json::serialize(json);
  }
}

}  // namespace

std::string to_text(const Json& json) {
  std::string text;
  append_text(text, json);
  return text;
}

const Json* find_field(const Json& json, std::string_view path) {
  std::string pointer = "/";
  for (const char letter : path) {
    if (letter != ']') {
      pointer += letter == '.' || letter == '[' ? '/' : letter;
    }
  }
  boost::json::error_code ignored;
  return json.find_pointer(pointer, ignored);
}

namespace json_detail {
void set(Json& json, std::nullptr_t value) { json = value; }
void set(Json& json, bool value) { json = value; }
void set(Json& json, double value) { json = value; }
void set(Json& json, std::int64_t value) { json = value; }
void set(Json& json, std::uint64_t value) { json = value; }
void set(Json& json, std::string_view value) { json = value; }
void make_object(Json& json) { json.emplace_object(); }
void make_array(Json& json) { json.emplace_array(); }
Json& member(Json& object, std::string_view name) { return object.as_object()[name]; }
Json& append(Json& array) {
  return (array.is_null() ? array.emplace_array() : array.as_array()).emplace_back(nullptr);
}

void get(const Json& json, bool& value) { value = json.as_bool(); }
// As text, a number that is not finite is null.
void get(const Json& json, double& value) { value = json.is_null() ? NAN : json.to_number<double>(); }
void get(const Json& json, std::int64_t& value) { value = json.to_number<std::int64_t>(); }
void get(const Json& json, std::uint64_t& value) { value = json.to_number<std::uint64_t>(); }
void get(const Json& json, std::string& value) { value = json.as_string(); }
void get(const Json& json, Duration& value) {
  constexpr double longest_s = 9.2e9;
  const double seconds = json.is_null() ? longest_s : json.to_number<double>();
  value = std::abs(seconds) < longest_s ? from_seconds(seconds)
          : seconds < 0                 ? Duration::min()
                                        : Duration::max();
}
bool is_null(const Json& json) { return json.is_null(); }
const Json* find_member(const Json& object, std::string_view name) {
  return object.as_object().if_contains(name);
}
std::size_t size_of(const Json& array) { return array.as_array().size(); }
const Json& element(const Json& array, std::size_t index) { return array.at(index); }
}  // namespace json_detail

}  // namespace reins
