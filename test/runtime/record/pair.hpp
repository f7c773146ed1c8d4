#pragma once

// The kept recordings were made of these two actors, so they must never change.

#include <fmt/core.h>

#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/actor/vehicle.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::record {

struct Reading {
  std::optional<double> value;
  Severity severity = Severity::info;
  std::vector<Time> times;
};
BOOST_DESCRIBE_STRUCT(Reading, (), (value, severity, times))
inline constexpr Topic<Reading> readings{"readings", Flow::command};

class Scaler : public Actor {
 public:
  Scaler(Context& context, double gain) : Actor(context) {
    subscribe<std_msgs::Float64>(*this, {"/in"}, [this, gain](const std_msgs::Float64& in) {
      out_({in.data * gain, Severity::warning, {arrival(), never}});
      silence_.set(now() + timeout_);
    });
  }

 private:
  Duration timeout_ = settings().duration("timeout_s", 300ms, {0, 1}, "");
  Output<Reading> out_ = output(readings);
  Timer silence_ = timer([this] { out_({}); });
};

class Teller : public Actor {
 public:
  explicit Teller(Context& context) : Actor(context) {
    on(readings, [this](const Reading& reading) {
      out_.publish({stamp_of(*this, now()), fmt::format("{} {} {}", reading.value.value_or(-1),
                                                        name_of(reading.severity), reading.times.size())});
    });
  }

 private:
  Publisher<std_msgs::Header> out_{*this, {"/out"}};
};

inline std::function<void(Vehicle&)> pair_with(double gain) {
  return [gain](Vehicle& vehicle) {
    vehicle.add<Scaler>("scaler", lanes::command, gain);
    vehicle.add<Teller>("teller", lanes::report);
  };
}

}  // namespace reins::record
