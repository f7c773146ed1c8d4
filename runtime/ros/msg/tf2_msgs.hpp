#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/geometry_msgs.hpp>

namespace reins::tf2_msgs {

struct TFMessage {
  static constexpr std::string_view ros_name = "tf2_msgs/msg/TFMessage";
  std::vector<geometry_msgs::TransformStamped> transforms;
};
BOOST_DESCRIBE_STRUCT(TFMessage, (), (transforms))

}  // namespace reins::tf2_msgs
