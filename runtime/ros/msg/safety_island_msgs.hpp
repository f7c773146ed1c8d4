#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/autoware_control_msgs.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::safety_island_msgs {

struct ApprovedRequest {
  static constexpr std::string_view ros_name = "safety_island_msgs/msg/ApprovedRequest";
  builtin_interfaces::Time stamp;
  std::uint32_t session = 0;
  std::uint64_t output_sequence = 0;
  std::uint8_t decision = 0;
  std::uint8_t mode = 0;
  std::uint8_t selected_source = 0;
  std::uint32_t source_session = 0;
  std::uint64_t source_cycle = 0;
  std::uint32_t fault_id = 0;
  autoware_control_msgs::Control control;
};
BOOST_DESCRIBE_STRUCT(ApprovedRequest, (),
                      (stamp, session, output_sequence, decision, mode, selected_source, source_session,
                       source_cycle, fault_id, control))

}  // namespace reins::safety_island_msgs
