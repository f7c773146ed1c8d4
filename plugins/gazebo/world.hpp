#pragma once

// Where the bridge's two sides meet. Gazebo brings its own versions of libraries that Reins uses too, so only
// plain structs cross.

#include <functional>
#include <memory>
#include <span>
#include <string>

#include <reins/runtime/ros/msg/nav_msgs.hpp>
#include <reins/runtime/ros/msg/rosgraph_msgs.hpp>
#include <reins/runtime/ros/msg/sensor_msgs.hpp>

namespace reins::gazebo {

/// One of Gazebo's topics, and who takes its messages. Feeds are called on any thread, one at a time.
template <class Message>
struct Feed {
  std::string topic;
  std::function<void(const Message&)> take;
};

struct Wiring {
  std::string drive_topic;
  Feed<rosgraph_msgs::Clock> clock;
  Feed<sensor_msgs::JointState> joints;
  Feed<sensor_msgs::Imu> imu;
  Feed<nav_msgs::Odometry> truth;
};

/// A connection to Gazebo. Destroying it ends the feeds.
class World {
 public:
  virtual ~World() = default;
  virtual void drive(double speed_mps, double yaw_rate_radps) = 0;
};

using Connect = std::function<std::unique_ptr<World>(const Wiring& wiring)>;

/// The program, given `CONFIG [KEY=VALUE]...`. Runs until a signal comes, and returns the exit status.
int run_bridge(std::span<char* const> arguments, const Connect& connect);

}  // namespace reins::gazebo
