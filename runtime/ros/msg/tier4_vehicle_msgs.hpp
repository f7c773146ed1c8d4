#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::tier4_vehicle_msgs {

struct ActuationCommand {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/ActuationCommand";
  double accel_cmd = 0;
  double brake_cmd = 0;
  double steer_cmd = 0;
};
BOOST_DESCRIBE_STRUCT(ActuationCommand, (), (accel_cmd, brake_cmd, steer_cmd))

struct ActuationCommandStamped {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/ActuationCommandStamped";
  std_msgs::Header header;
  ActuationCommand actuation;
};
BOOST_DESCRIBE_STRUCT(ActuationCommandStamped, (), (header, actuation))

struct ActuationStatus {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/ActuationStatus";
  double accel_status = 0;
  double brake_status = 0;
  double steer_status = 0;
};
BOOST_DESCRIBE_STRUCT(ActuationStatus, (), (accel_status, brake_status, steer_status))

struct ActuationStatusStamped {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/ActuationStatusStamped";
  std_msgs::Header header;
  ActuationStatus status;
};
BOOST_DESCRIBE_STRUCT(ActuationStatusStamped, (), (header, status))

struct BatteryStatus {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/BatteryStatus";
  builtin_interfaces::Time stamp;
  float energy_level = 0;
};
BOOST_DESCRIBE_STRUCT(BatteryStatus, (), (stamp, energy_level))

struct SteeringWheelStatusStamped {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/SteeringWheelStatusStamped";
  builtin_interfaces::Time stamp;
  float data = 0;
};
BOOST_DESCRIBE_STRUCT(SteeringWheelStatusStamped, (), (stamp, data))

struct VehicleEmergencyStamped {
  static constexpr std::string_view ros_name = "tier4_vehicle_msgs/msg/VehicleEmergencyStamped";
  builtin_interfaces::Time stamp;
  bool emergency = false;
};
BOOST_DESCRIBE_STRUCT(VehicleEmergencyStamped, (), (stamp, emergency))

}  // namespace reins::tier4_vehicle_msgs
