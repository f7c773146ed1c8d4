#pragma once

// What it takes to write a ROS message: a struct with a `ros_name`, whose fields, in wire order, are listed
// by BOOST_DESCRIBE_STRUCT. A field is a bool, a number, a std::string, a message, a std::array or a
// std::vector (std::deque for `bool[]`), or one of the two below. A service has a `ros_name`, a Request and a
// Response.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>

namespace reins::ros {

/// ROS's `byte`: a number like uint8, but a type of its own in the type hash.
using Byte = char8_t;

/// ROS's `string<=N` and `T[<=N]`.
template <class Container, std::size_t N>
struct AtMost : Container {
  using Container::Container;
  using Container::operator=;
  static constexpr std::size_t bound = N;
};

}  // namespace reins::ros
