#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::autoware_vehicle_msgs {

struct GearCommand {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/GearCommand";
  static constexpr std::uint8_t none = 0, neutral = 1, drive = 2, drive_2 = 3, drive_3 = 4, drive_4 = 5,
                                drive_5 = 6, drive_6 = 7, drive_7 = 8, drive_8 = 9, drive_9 = 10,
                                drive_10 = 11, drive_11 = 12, drive_12 = 13, drive_13 = 14, drive_14 = 15,
                                drive_15 = 16, drive_16 = 17, drive_17 = 18, drive_18 = 19, reverse = 20,
                                reverse_2 = 21, park = 22, low = 23, low_2 = 24;
  builtin_interfaces::Time stamp;
  std::uint8_t command = 0;
};
BOOST_DESCRIBE_STRUCT(GearCommand, (), (stamp, command))

struct GearReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/GearReport";
  static constexpr std::uint8_t none = 0, neutral = 1, drive = 2, drive_2 = 3, drive_3 = 4, drive_4 = 5,
                                drive_5 = 6, drive_6 = 7, drive_7 = 8, drive_8 = 9, drive_9 = 10,
                                drive_10 = 11, drive_11 = 12, drive_12 = 13, drive_13 = 14, drive_14 = 15,
                                drive_15 = 16, drive_16 = 17, drive_17 = 18, drive_18 = 19, reverse = 20,
                                reverse_2 = 21, park = 22, low = 23, low_2 = 24;
  builtin_interfaces::Time stamp;
  std::uint8_t report = 0;
};
BOOST_DESCRIBE_STRUCT(GearReport, (), (stamp, report))

struct TurnIndicatorsCommand {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/TurnIndicatorsCommand";
  static constexpr std::uint8_t no_command = 0, disable = 1, enable_left = 2, enable_right = 3;
  builtin_interfaces::Time stamp;
  std::uint8_t command = 0;
};
BOOST_DESCRIBE_STRUCT(TurnIndicatorsCommand, (), (stamp, command))

struct TurnIndicatorsReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/TurnIndicatorsReport";
  static constexpr std::uint8_t disable = 1, enable_left = 2, enable_right = 3;
  builtin_interfaces::Time stamp;
  std::uint8_t report = 0;
};
BOOST_DESCRIBE_STRUCT(TurnIndicatorsReport, (), (stamp, report))

struct HazardLightsCommand {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/HazardLightsCommand";
  static constexpr std::uint8_t no_command = 0, disable = 1, enable = 2;
  builtin_interfaces::Time stamp;
  std::uint8_t command = 0;
};
BOOST_DESCRIBE_STRUCT(HazardLightsCommand, (), (stamp, command))

struct HazardLightsReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/HazardLightsReport";
  static constexpr std::uint8_t disable = 1, enable = 2;
  builtin_interfaces::Time stamp;
  std::uint8_t report = 0;
};
BOOST_DESCRIBE_STRUCT(HazardLightsReport, (), (stamp, report))

struct ControlModeCommand {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/srv/ControlModeCommand";
  struct Request {
    static constexpr std::string_view ros_name = "autoware_vehicle_msgs/srv/ControlModeCommand_Request";
    static constexpr std::uint8_t no_command = 0, autonomous = 1, autonomous_steer_only = 2,
                                  autonomous_velocity_only = 3, manual = 4;
    builtin_interfaces::Time stamp;
    std::uint8_t mode = 0;
  };
  struct Response {
    static constexpr std::string_view ros_name = "autoware_vehicle_msgs/srv/ControlModeCommand_Response";
    bool success = false;
  };
};
BOOST_DESCRIBE_STRUCT(ControlModeCommand::Request, (), (stamp, mode))
BOOST_DESCRIBE_STRUCT(ControlModeCommand::Response, (), (success))

struct ControlModeReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/ControlModeReport";
  static constexpr std::uint8_t no_command = 0, autonomous = 1, autonomous_steer_only = 2,
                                autonomous_velocity_only = 3, manual = 4, disengaged = 5, not_ready = 6;
  builtin_interfaces::Time stamp;
  std::uint8_t mode = 0;
};
BOOST_DESCRIBE_STRUCT(ControlModeReport, (), (stamp, mode))

struct Engage {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/Engage";
  builtin_interfaces::Time stamp;
  bool engage = false;
};
BOOST_DESCRIBE_STRUCT(Engage, (), (stamp, engage))

struct VelocityReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/VelocityReport";
  std_msgs::Header header;
  float longitudinal_velocity = 0;
  float lateral_velocity = 0;
  float heading_rate = 0;
};
BOOST_DESCRIBE_STRUCT(VelocityReport, (), (header, longitudinal_velocity, lateral_velocity, heading_rate))

struct SteeringReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/SteeringReport";
  builtin_interfaces::Time stamp;
  float steering_tire_angle = 0;
};
BOOST_DESCRIBE_STRUCT(SteeringReport, (), (stamp, steering_tire_angle))

struct ActuationCommand {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/ActuationCommand";
  double accel_cmd = 0;
  double brake_cmd = 0;
  double steer_cmd = 0;
};
BOOST_DESCRIBE_STRUCT(ActuationCommand, (), (accel_cmd, brake_cmd, steer_cmd))

struct ActuationCommandStamped {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/ActuationCommandStamped";
  std_msgs::Header header;
  ActuationCommand actuation_command;
};
BOOST_DESCRIBE_STRUCT(ActuationCommandStamped, (), (header, actuation_command))

struct ActuationReport {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/ActuationReport";
  double accel_report = 0;
  double brake_report = 0;
  double steer_report = 0;
};
BOOST_DESCRIBE_STRUCT(ActuationReport, (), (accel_report, brake_report, steer_report))

struct ActuationReportStamped {
  static constexpr std::string_view ros_name = "autoware_vehicle_msgs/msg/ActuationReportStamped";
  std_msgs::Header header;
  ActuationReport actuation_report;
};
BOOST_DESCRIBE_STRUCT(ActuationReportStamped, (), (header, actuation_report))

}  // namespace reins::autoware_vehicle_msgs
