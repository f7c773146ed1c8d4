#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::autoware_control_msgs {

struct Lateral {
  static constexpr std::string_view ros_name = "autoware_control_msgs/msg/Lateral";
  builtin_interfaces::Time stamp;
  builtin_interfaces::Time control_time;
  float steering_tire_angle = 0;
  float steering_tire_rotation_rate = 0;
  bool is_defined_steering_tire_rotation_rate = false;
};
BOOST_DESCRIBE_STRUCT(Lateral, (),
                      (stamp, control_time, steering_tire_angle, steering_tire_rotation_rate,
                       is_defined_steering_tire_rotation_rate))

struct Longitudinal {
  static constexpr std::string_view ros_name = "autoware_control_msgs/msg/Longitudinal";
  builtin_interfaces::Time stamp;
  builtin_interfaces::Time control_time;
  float velocity = 0;
  float acceleration = 0;
  float jerk = 0;
  bool is_defined_acceleration = false;
  bool is_defined_jerk = false;
};
BOOST_DESCRIBE_STRUCT(Longitudinal, (),
                      (stamp, control_time, velocity, acceleration, jerk, is_defined_acceleration,
                       is_defined_jerk))

struct Control {
  static constexpr std::string_view ros_name = "autoware_control_msgs/msg/Control";
  builtin_interfaces::Time stamp;
  builtin_interfaces::Time control_time;
  Lateral lateral;
  Longitudinal longitudinal;
};
BOOST_DESCRIBE_STRUCT(Control, (), (stamp, control_time, lateral, longitudinal))

}  // namespace reins::autoware_control_msgs
