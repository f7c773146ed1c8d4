#pragma once

#include <reins/runtime/ros/message.hpp>

namespace reins::rmw_dds_common {

struct Gid {
  static constexpr std::string_view ros_name = "rmw_dds_common/msg/Gid";
  std::array<std::uint8_t, 16> data{};
};
BOOST_DESCRIBE_STRUCT(Gid, (), (data))

struct NodeEntitiesInfo {
  static constexpr std::string_view ros_name = "rmw_dds_common/msg/NodeEntitiesInfo";
  ros::AtMost<std::string, 256> node_namespace;
  ros::AtMost<std::string, 256> node_name;
  std::vector<Gid> reader_gid_seq;
  std::vector<Gid> writer_gid_seq;
};
BOOST_DESCRIBE_STRUCT(NodeEntitiesInfo, (), (node_namespace, node_name, reader_gid_seq, writer_gid_seq))

struct ParticipantEntitiesInfo {
  static constexpr std::string_view ros_name = "rmw_dds_common/msg/ParticipantEntitiesInfo";
  Gid gid;
  std::vector<NodeEntitiesInfo> node_entities_info_seq;
};
BOOST_DESCRIBE_STRUCT(ParticipantEntitiesInfo, (), (gid, node_entities_info_seq))

/// The same three as Humble has them, with a longer Gid.
namespace humble {

struct Gid {
  static constexpr std::string_view ros_name = rmw_dds_common::Gid::ros_name;
  std::array<std::uint8_t, 24> data{};
};
BOOST_DESCRIBE_STRUCT(Gid, (), (data))

struct NodeEntitiesInfo {
  static constexpr std::string_view ros_name = rmw_dds_common::NodeEntitiesInfo::ros_name;
  ros::AtMost<std::string, 256> node_namespace, node_name;
  std::vector<Gid> reader_gid_seq, writer_gid_seq;
};
BOOST_DESCRIBE_STRUCT(NodeEntitiesInfo, (), (node_namespace, node_name, reader_gid_seq, writer_gid_seq))

struct ParticipantEntitiesInfo {
  static constexpr std::string_view ros_name = rmw_dds_common::ParticipantEntitiesInfo::ros_name;
  Gid gid;
  std::vector<NodeEntitiesInfo> node_entities_info_seq;
};
BOOST_DESCRIBE_STRUCT(ParticipantEntitiesInfo, (), (gid, node_entities_info_seq))

}  // namespace humble
}  // namespace reins::rmw_dds_common
