#pragma once

#include <span>
#include <string>
#include <vector>

#include <reins/runtime/base/event.hpp>
#include <reins/runtime/can/frame.hpp>

namespace reins {

struct Value;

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

/// A ROS message or service call that came to Reins.
struct ReceivedMessage {
  const std::string& name;
  const std::string& type;  ///< Empty if it is not known.
  bool is_call = false;
  std::span<const std::uint8_t> cdr;
};

/// Sees what is on the wires. In real time it is called from any thread, and must not block.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void saw(Time time, const std::string& bus, const can::Frame& frame) = 0;
  virtual void saw(Time time, const SentMessage& message) = 0;
  virtual void saw(const Event& event) = 0;
  virtual void received(Time /*time*/, const ReceivedMessage& /*message*/) {}
  /// On a topic between actors.
  virtual void published(Time /*time*/, const std::string& /*topic*/, const Value& /*value*/) {}
  /// The vehicle's code is about to be unloaded, so every Value must be let go now.
  virtual void let_go() {}
};

/// Passes everything on to several others.
class Observers : public Observer {
 public:
  /// Before the run begins. Null is ignored.
  void add(Observer* observer);

  void saw(Time time, const std::string& bus, const can::Frame& frame) override;
  void saw(Time time, const SentMessage& message) override;
  void saw(const Event& event) override;
  void received(Time time, const ReceivedMessage& message) override;
  void published(Time time, const std::string& topic, const Value& value) override;
  void let_go() override;

 private:
  std::vector<Observer*> all_;
};

}  // namespace reins
