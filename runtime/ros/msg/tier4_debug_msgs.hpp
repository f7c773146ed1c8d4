#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::tier4_debug_msgs {

struct Float64Stamped {
  static constexpr std::string_view ros_name = "tier4_debug_msgs/msg/Float64Stamped";
  builtin_interfaces::Time stamp;
  double data = 0;
};
BOOST_DESCRIBE_STRUCT(Float64Stamped, (), (stamp, data))

}  // namespace reins::tier4_debug_msgs
