#pragma once

#include <functional>
#include <string>

#include <reins/runtime/ros/graph.hpp>

#include "participant.hpp"

namespace reins::dds {

/// Reads DDS's built-in topics, which tell of other participants' readers and writers of ROS topics.
class Discovery {
 public:
  using OnFound = std::function<void(const std::string& id, const ros::Remote& remote)>;
  using OnLost = std::function<void(const std::string& id)>;

  explicit Discovery(const Participant& participant);

  /// Passes on what has changed, after waiting up to `limit` for a change or for `wake`.
  void wait(Duration limit, const OnFound& on_found, const OnLost& on_lost) const;
  void wake() const;

 private:
  dds_guid_t own_;
  dds_entity_t waitset_;
  dds_entity_t publications_;
  dds_entity_t subscriptions_;
};

}  // namespace reins::dds
