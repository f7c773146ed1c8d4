#include <cmath>

#include <reins/actors/messages/feedback.hpp>
#include <reins/runtime/ros/msg/autoware_vehicle_msgs.hpp>
#include <reins/runtime/ros/msg/nav_msgs.hpp>

#include "island.hpp"

namespace reins::island {
namespace {

/// None if it is NaN or more than `limit` from zero.
std::optional<double> plausible(double value, double limit) {
  return std::abs(value) <= limit ? std::optional(value) : std::nullopt;
}

class Feedback : public Actor {
 public:
  explicit Feedback(Context& context) : Actor(context) {
    follow<nav_msgs::Odometry>("odometry", [this](const nav_msgs::Odometry& odometry) {
      speed_mps_ = plausible(odometry.twist.twist.linear.x, max_speed_mps_);
      speed_({speed_mps_, speed_mps_ && std::abs(*speed_mps_) <= standstill_mps_});
    });
    follow<autoware_vehicle_msgs::SteeringReport>("steering", [this](const auto& steering) {
      tire_angle_({plausible(steering.steering_tire_angle, 1.5)});
    });
    show("speed_mps", speed_mps_, Shown::in_status);
  }

 private:
  template <class Message>
  void follow(std::string_view source_name, std::function<void(const Message&)> handler) {
    const Settings source = settings("supervisor").table("sources").table(source_name);
    if (source.has("topic")) {
      subscribe<Message>(
          *this, ros_topic(*this, source, "topic", required, qos::sensor, "the source's topic"), handler);
    }
  }

  double max_speed_mps_ =
      settings().number("max_speed_mps", 60, {0.001, 1000}, "a higher measured speed is unknown");
  double standstill_mps_ = settings().number("standstill_mps", 0.05, {0, 10}, "no faster is a standstill");
  Output<Speed> speed_ = output(topics::speed);
  Output<TireAngle> tire_angle_ = output(topics::tire_angle);
  std::optional<double> speed_mps_;
};

}  // namespace

void add_feedback(Vehicle& vehicle) { vehicle.add<Feedback>("feedback", lanes::command); }

}  // namespace reins::island
