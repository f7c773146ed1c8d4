#pragma once

// What a plugin's one entry point looks like.

#include <cstdint>
#include <memory>
#include <string>

namespace reins {

class Settings;
class Vehicle;
namespace can {
struct Links;
}
namespace ros {
class Link;
struct Node;
}  // namespace ros

/// Raised with every change to a type that crosses into a plugin.
inline constexpr std::uint32_t abi_version = 4;

/// A plugin fills in the function for what it is. None of them opens a device.
struct Plugin {
  std::uint32_t abi = abi_version;  ///< First in every version, so that any version can be refused.
  /// Adds a vehicle's actors.
  void (*wire)(Vehicle& vehicle) = nullptr;
  /// Reads the link keys of the table `[can.NAME]`.
  can::Links (*make_can_links)(const std::string& bus, const Settings& settings) = nullptr;
  /// Reads the table `[ros.TRANSPORT]`.
  std::unique_ptr<ros::Link> (*make_ros_link)(const ros::Node& node, const Settings& settings) = nullptr;
};

}  // namespace reins

/// Once in a plugin, at file scope: `REINS_PLUGIN(.wire = wire_my_vehicle);`
#define REINS_PLUGIN(...) \
  extern "C" __attribute__((visibility("default"))) const ::reins::Plugin reins_plugin { __VA_ARGS__ }
