#pragma once

#include <reins/runtime/ros/message.hpp>

namespace reins::builtin_interfaces {

struct Time {
  static constexpr std::string_view ros_name = "builtin_interfaces/msg/Time";
  std::int32_t sec = 0;
  std::uint32_t nanosec = 0;
};
BOOST_DESCRIBE_STRUCT(Time, (), (sec, nanosec))

}  // namespace reins::builtin_interfaces
