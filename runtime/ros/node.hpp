#pragma once

#include <string>
#include <string_view>

#include <reins/runtime/config/settings.hpp>

namespace reins::ros {

/// Who we are in a ROS graph, whichever transport carries it: the `[ros]` table, then ROS's variables.
struct Node {
  explicit Node(const Settings& ros);

  /// A topic or service name made absolute as ROS does it. Throws BadInput if ROS would refuse it.
  std::string resolve(std::string_view topic) const;

  std::string transport;  ///< The plugin: "dds" or "zenoh".
  std::string name;
  std::string name_space;  ///< "/" or "/a/b".
  int domain = 0;
  std::string distro;  ///< "humble", "jazzy" and so on; empty if unknown.
  bool loopback_only = false;
};

}  // namespace reins::ros
