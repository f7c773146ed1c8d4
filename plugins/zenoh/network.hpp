#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <reins/runtime/config/settings.hpp>
#include <reins/runtime/ros/node.hpp>

#include "session.hpp"

namespace reins::zenoh {

/// A Zenoh configuration: a file, if any, and then keys with JSON5 values.
struct SessionConfig {
  /// Throws if Zenoh refuses any of it.
  void build(Owned<z_owned_config_t>& config) const;
  std::unique_ptr<Session> open() const;

  std::optional<std::string> file;
  std::vector<std::pair<std::string, std::string>> values;
};

/// The table `[ros.zenoh]`, and rmw_zenoh's variables.
struct Network {
  Network(const ros::Node& ros_node, const Settings& settings);

  SessionConfig node;
  bool client = false;
  std::optional<SessionConfig> router;
};

}  // namespace reins::zenoh
