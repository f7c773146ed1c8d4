#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/geometry_msgs.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::nav_msgs {

struct Odometry {
  static constexpr std::string_view ros_name = "nav_msgs/msg/Odometry";
  std_msgs::Header header;
  std::string child_frame_id;
  geometry_msgs::PoseWithCovariance pose;
  geometry_msgs::TwistWithCovariance twist;
};
BOOST_DESCRIBE_STRUCT(Odometry, (), (header, child_frame_id, pose, twist))

}  // namespace reins::nav_msgs
