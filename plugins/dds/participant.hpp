#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <reins/runtime/ros/link.hpp>
#include <reins/runtime/ros/node.hpp>

#include "raw.hpp"

namespace reins::dds {

/// Passes on a result that is no error; otherwise throws, saying that we cannot do `what`.
dds_return_t check(dds_return_t result, std::string_view what);

/// The value of `key` in a USER_DATA of the form "key=value;key=value;"; empty if it has none.
std::string user_data_value(const dds_qos_t* qos, std::string_view key);

/// A reader or writer as DDS names it.
struct WireEndpoint {
  std::string topic;
  std::string type;
  ros::Qos qos;
  std::string user_data;
};

/// A DDS participant that ROS's tools see as one node. Use it from one thread at a time. Its readers and
/// writers go with it.
class Participant {
 public:
  /// `config` is Cyclone's XML.
  Participant(ros::Node node, const std::string& config);

  RawWriter add_writer(const WireEndpoint& endpoint);
  /// `on_sample` runs on Cyclone's receiving thread.
  void add_reader(const WireEndpoint& endpoint, OnSample on_sample);

  /// Tells ROS which readers and writers the node has now.
  void announce();

  dds_entity_t entity() const { return participant_; }
  const dds_guid_t& guid() const { return guid_; }

 private:
  /// Deleting a domain deletes all that is in it, and waits for its listeners.
  struct Domain {
    Domain(int ros_domain, const std::string& config);
    Domain(const Domain&) = delete;
    Domain& operator=(const Domain&) = delete;
    ~Domain() { dds_delete(entity); }

    dds_domainid_t id;
    dds_entity_t entity = 0;
  };

  RawWriter create_writer(const WireEndpoint& endpoint) const;

  ros::Node node_;
  std::deque<OnSample> listeners_;  ///< Before the domain, to outlive it.
  Domain domain_;
  dds_entity_t participant_ = 0;
  dds_guid_t guid_{};
  std::vector<dds_entity_t> readers_;
  std::vector<dds_entity_t> writers_;
  RawWriter announcer_;
};

}  // namespace reins::dds
