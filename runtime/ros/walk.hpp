#pragma once

// What the codecs share as they walk a Shape.

#include <string>
#include <string_view>

#include <reins/runtime/ros/shape.hpp>

namespace reins::ros {

/// Calls `visit` with the primitive at `value`, as its own type.
template <class Visit>
void visit_primitive(const Shape& shape, void* value, Visit&& visit) {
  using namespace boost::mp11;
  mp_with_index<mp_size<Primitives>>(
      shape.primitive, [&](auto index) { visit(*static_cast<mp_at<Primitives, decltype(index)>*>(value)); });
}

/// Where a walk is. It lives on the stack, and becomes text only for an error.
struct FieldPath {
  const FieldPath* parent = nullptr;
  std::string_view field;  ///< Empty for an element of a list.
  std::size_t index = 0;

  /// "status[1].name"; empty for the whole message.
  std::string text() const {
    if (parent == nullptr) {
      return {};
    }
    std::string before = parent->text();
    if (field.empty()) {
      return before.append("[").append(std::to_string(index)).append("]");
    }
    return before.append(before.empty() ? "" : ".").append(field);
  }
};

}  // namespace reins::ros
