#pragma once

#include <memory>
#include <string_view>
#include <typeinfo>

#include <reins/runtime/base/from_json.hpp>

namespace reins {

/// How a topic is bounded, and who may write it.
// clang-format off
BOOST_DEFINE_ENUM_CLASS(Flow,
    latest,   // One writer. A reader that falls behind sees only the newest value.
    command,  // One writer. A reader sees every value.
    event)    // Any number of writers, or none. A reader sees every value.
// clang-format on

/// A named channel of the bus that carries a described struct. The queue of a `command` or an `event` is
/// bounded too: if it overflows on the command path, that is a fault, and the vehicle stops.
template <class T>
struct Topic {
  std::string_view name;
  Flow flow = Flow::latest;
};

using Body = std::shared_ptr<const void>;

/// What the host knows of a message without knowing its type.
struct MessageType {
  const std::type_info& id;
  void (*write_json)(Json& json, const void* body);
  Body (*read_json)(const Json& json);
};

template <class T>
const MessageType& message_type() {
  static const MessageType type{
      typeid(T), [](Json& json, const void* body) { to_json(json, *static_cast<const T*>(body)); },
      [](const Json& json) -> Body {
        T value{};
        from_json(json, value);
        return std::make_shared<const T>(std::move(value));
      }};
  return type;
}

}  // namespace reins
