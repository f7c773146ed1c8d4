#pragma once

// The way back from to_json, for a replay.

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/json.hpp>

namespace reins {

// Each throws if the JSON is of another kind.
namespace json_detail {
void get(const Json& json, bool& value);
void get(const Json& json, double& value);
void get(const Json& json, std::int64_t& value);
void get(const Json& json, std::uint64_t& value);
void get(const Json& json, std::string& value);
void get(const Json& json, Duration& value);
bool is_null(const Json& json);
const Json* find_member(const Json& object, std::string_view name);
std::size_t size_of(const Json& array);
const Json& element(const Json& array, std::size_t index);

template <class T>
T get_as(const Json& json) {
  T value{};
  get(json, value);
  return value;
}
}  // namespace json_detail

/// A member that the JSON lacks keeps its value. Throws if the JSON does not fit, or `T` only goes one way.
template <class T>
void from_json(const Json& json, T& value) {
  using namespace json_detail;
  constexpr bool writable = !std::is_const_v<T> && !std::is_same_v<T, std::string_view>;
  if constexpr (!writable || requires(Json & out) { value.write_json(out); }) {
    throw BadInput("a constant member, or a type with a write_json of its own, cannot be read back");
  } else if constexpr (requires { get(json, value); }) {
    get(json, value);
  } else if constexpr (std::is_floating_point_v<T>) {
    value = static_cast<T>(get_as<double>(json));
  } else if constexpr (std::is_integral_v<T>) {
    value =
        static_cast<T>(get_as<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(json));
  } else if constexpr (std::is_enum_v<T>) {
    const auto name = get_as<std::string>(json);
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>(
        [&](auto enumerator) { value = name == enumerator.name ? enumerator.value : value; });
  } else if constexpr (std::is_same_v<T, Time>) {
    value = Time(get_as<Duration>(json));
  } else if constexpr (requires { value.reset(), value.emplace(); }) {
    is_null(json) ? value.reset() : from_json(json, value.emplace());
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    boost::mp11::mp_for_each<T>([&](auto alternative) {
      if (const Json* held = find_member(json, alternative.kind)) {
        from_json(*held, alternative);
        value = alternative;
      }
    });
  } else if constexpr (requires { value.begin() + 1, *value.begin() = value.front(); }) {
    if constexpr (requires { value.resize(0); }) {
      value.resize(size_of(json));
    }
    for (std::size_t index = 0; index < value.size(); ++index) {
      typename T::value_type item{};
      from_json(element(json, index), item);
      value[index] = std::move(item);
    }
  } else if constexpr (boost::describe::has_describe_members<T>::value) {
    for_each_member(value, [&](const char* name, auto& field) {
      if (const Json* given = find_member(json, name)) {
        from_json(*given, field);
      }
    });
  } else {
    throw BadInput(
        "only numbers, strings, enums, times, optionals, variants, lists and structs can be read back");
  }
}

}  // namespace reins
