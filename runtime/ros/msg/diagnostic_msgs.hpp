#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::diagnostic_msgs {

struct KeyValue {
  static constexpr std::string_view ros_name = "diagnostic_msgs/msg/KeyValue";
  std::string key;
  std::string value;
};
BOOST_DESCRIBE_STRUCT(KeyValue, (), (key, value))

struct DiagnosticStatus {
  static constexpr std::string_view ros_name = "diagnostic_msgs/msg/DiagnosticStatus";
  static constexpr ros::Byte ok = 0, warn = 1, error = 2, stale = 3;
  ros::Byte level = 0;
  std::string name;
  std::string message;
  std::string hardware_id;
  std::vector<KeyValue> values;
};
BOOST_DESCRIBE_STRUCT(DiagnosticStatus, (), (level, name, message, hardware_id, values))

struct DiagnosticArray {
  static constexpr std::string_view ros_name = "diagnostic_msgs/msg/DiagnosticArray";
  std_msgs::Header header;
  std::vector<DiagnosticStatus> status;
};
BOOST_DESCRIBE_STRUCT(DiagnosticArray, (), (header, status))

}  // namespace reins::diagnostic_msgs
