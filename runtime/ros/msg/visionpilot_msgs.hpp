#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::visionpilot_msgs {

struct DrivingCommand {
  static constexpr std::string_view ros_name = "visionpilot_msgs/msg/DrivingCommand";
  builtin_interfaces::Time stamp;
  builtin_interfaces::Time source_stamp;
  bool has_source_stamp = false;
  std::uint32_t session = 0;
  std::uint64_t cycle = 0;
  bool valid = false;
  double steering_tire_angle_rad = 0;
  double target_speed_mps = 0;
  double acceleration_mps2 = 0;
};
BOOST_DESCRIBE_STRUCT(DrivingCommand, (),
                      (stamp, source_stamp, has_source_stamp, session, cycle, valid, steering_tire_angle_rad,
                       target_speed_mps, acceleration_mps2))

struct DrivingReference {
  static constexpr std::string_view ros_name = "visionpilot_msgs/msg/DrivingReference";
  builtin_interfaces::Time stamp;
  builtin_interfaces::Time source_stamp;
  bool has_source_stamp = false;
  std::uint32_t session = 0;
  std::uint64_t cycle = 0;
  bool valid = false;
  bool path_valid = false;
  double path_a = 0;
  double path_b = 0;
  double path_c = 0;
  double path_x_max_m = 0;
  double horizon_dt_s = 0;
  std::vector<double> speed_horizon_mps;
};
BOOST_DESCRIBE_STRUCT(DrivingReference, (),
                      (stamp, source_stamp, has_source_stamp, session, cycle, valid, path_valid, path_a,
                       path_b, path_c, path_x_max_m, horizon_dt_s, speed_horizon_mps))

}  // namespace reins::visionpilot_msgs
