#pragma once

#include <span>
#include <string>

#include <reins/runtime/base/event.hpp>
#include <reins/runtime/can/frame.hpp>

namespace reins {

namespace ros {
struct Type;
}

/// A ROS message or service reply that Reins sent.
struct SentMessage {
  const std::string& name;
  bool is_reply = false;
  const ros::Type* type = nullptr;  ///< Null if it is not in the registry.
  std::span<const std::uint8_t> cdr;
};

/// Sees what is on the wires. In real time it is called from any thread, and must not block.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void saw(Time time, const std::string& bus, const can::Frame& frame) = 0;
  virtual void saw(Time time, const SentMessage& message) = 0;
  virtual void saw(const Event& event) = 0;
};

}  // namespace reins
