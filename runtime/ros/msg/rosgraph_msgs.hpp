#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::rosgraph_msgs {

struct Clock {
  static constexpr std::string_view ros_name = "rosgraph_msgs/msg/Clock";
  builtin_interfaces::Time clock;
};
BOOST_DESCRIBE_STRUCT(Clock, (), (clock))

}  // namespace reins::rosgraph_msgs
