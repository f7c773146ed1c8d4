#pragma once

// Turns described structs into JSON without including Boost.JSON, which is slow to compile.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <boost/describe/members.hpp>

#include <reins/runtime/base/time.hpp>

namespace boost::json {
class value;
}

namespace reins {

using Json = boost::json::value;

/// One line of JSON. Numbers take their shortest form, and those that JSON lacks become null.
std::string to_text(const Json& json);

/// The value at a path such as "twist.linear.x" or "status[0].level"; null if there is none.
const Json* find_field(const Json& json, std::string_view path);

namespace json_detail {
void set(Json& json, std::nullptr_t value);
void set(Json& json, bool value);
void set(Json& json, double value);
void set(Json& json, std::int64_t value);
void set(Json& json, std::uint64_t value);
void set(Json& json, std::string_view value);
void make_object(Json& json);
void make_array(Json& json);
Json& member(Json& object, std::string_view name);
Json& append(Json& array);
}  // namespace json_detail

/// Calls `visit(name, member)` for each member of a struct described with BOOST_DESCRIBE_STRUCT.
template <class T, class Visit>
void for_each_member(T& object, Visit&& visit) {
  using Members = boost::describe::describe_members<std::remove_const_t<T>, boost::describe::mod_public>;
  boost::mp11::mp_for_each<Members>([&](auto member) { visit(member.name, object.*member.pointer); });
}

/// The name of a value of an enum described with BOOST_DEFINE_ENUM_CLASS.
template <class Enum>
const char* name_of(Enum value) {
  return boost::describe::enum_to_string(value, "unknown");
}

/// Times become seconds, enums their names, and a variant an object with one member: its alternative's
/// `kind`.
template <class T>
void to_json(Json& json, const T& value) {
  using namespace json_detail;
  if constexpr (std::is_same_v<T, bool>) {
    set(json, value);
  } else if constexpr (std::is_floating_point_v<T>) {
    set(json, static_cast<double>(value));
  } else if constexpr (std::is_integral_v<T>) {
    set(json, static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value));
  } else if constexpr (std::is_enum_v<T>) {
    set(json, std::string_view(name_of(value)));
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    set(json, std::string_view(value));
  } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, Duration>) {
    value == T::max() ? set(json, nullptr) : set(json, to_seconds(value));
  } else if constexpr (requires { value.write_json(json); }) {
    value.write_json(json);
  } else if constexpr (requires { value.has_value(); }) {
    value ? to_json(json, *value) : set(json, nullptr);
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    make_object(json);
    std::visit([&](const auto& held) { to_json(member(json, held.kind), held); }, value);
  } else if constexpr (requires { value.begin(); }) {
    make_array(json);
    for (const auto& element : value) {
      to_json(append(json), element);
    }
  } else {
    make_object(json);
    for_each_member(value, [&](const char* name, const auto& field) { to_json(member(json, name), field); });
  }
}

}  // namespace reins
