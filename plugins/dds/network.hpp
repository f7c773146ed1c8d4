#pragma once

#include <string>

#include <reins/runtime/config/settings.hpp>
#include <reins/runtime/ros/node.hpp>

namespace reins::dds {

/// Cyclone's configuration, from the table `[ros.dds]` and ROS's variables.
std::string network_config(const ros::Node& node, const Settings& settings);

}  // namespace reins::dds
