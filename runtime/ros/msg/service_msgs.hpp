#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::service_msgs {

struct ServiceEventInfo {
  static constexpr std::string_view ros_name = "service_msgs/msg/ServiceEventInfo";
  std::uint8_t event_type = 0;
  builtin_interfaces::Time stamp;
  std::array<std::uint8_t, 16> client_gid{};
  std::int64_t sequence_number = 0;
};
BOOST_DESCRIBE_STRUCT(ServiceEventInfo, (), (event_type, stamp, client_gid, sequence_number))

}  // namespace reins::service_msgs
