#pragma once

#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <reins/runtime/ros/msg/safety_island_msgs.hpp>

#include "support/drive.hpp"

namespace reins::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

inline const std::string approved_topic = "/control/safety_island/approved_request";
inline const std::string legacy_topic = "/control/trajectory_follower/control_cmd";

/// A Safety Island with all its inputs at 20 Hz: 10 m/s and 0.05 rad measured, 10 m/s and 0.125 rad asked
/// for.
class Island {
 public:
  static constexpr double never_sent = -1;

  explicit Island(double duration_s, const std::string& config = "safety_island")
      : drive(config, duration_s), duration_s_(duration_s) {}

  /// When the last sample of "odometry", "acceleration", "steering", "mode", "heartbeat" or "command" is
  /// sent.
  Island& ends(const std::string& input, double t) {
    ends_[input] = t;
    return *this;
  }
  Island& set(const std::string& key, const std::string& value) {
    drive.set(key, value);
    return *this;
  }
  Island& odometry(const std::string& speed, When when) {
    return send("/localization/kinematic_state", "nav_msgs/msg/Odometry", "twist.twist.linear.x = " + speed,
                when);
  }
  Island& steering(const std::string& angle, When when) {
    return send("/vehicle/status/steering_status", "autoware_vehicle_msgs/msg/SteeringReport",
                "steering_tire_angle = " + angle, when);
  }
  Island& mode(int mode, double at) {
    return send("/system/operation_mode/state", "autoware_adapi_v1_msgs/msg/OperationModeState",
                fmt::format("mode = {}", mode), {at});
  }
  Island& heartbeat(When when, double data = 0) {
    return send("/safety_island/vp_heartbeat", "tier4_debug_msgs/msg/Float64Stamped",
                fmt::format("data = {}", data), when);
  }
  Island& press(double at, bool data = true) {
    return send("/control/safety_island/reenable", "std_msgs/msg/Bool", fmt::format("data = {}", data), {at});
  }
  Island& fault(double at, bool data) {
    return send("/control/safety_island/fault", "std_msgs/msg/Bool", fmt::format("data = {}", data), {at});
  }

  /// The command that is due at `ms`, with some fields changed.
  Island& command(int ms, std::map<std::string, std::string> fields = {}) {
    fields.insert(
        {{"valid", "true"},
         {"has_source_stamp", "true"},
         {"session", "7"},
         {"cycle", std::to_string(ms / 50)},
         {"source_stamp", fmt::format("{{sec = {}, nanosec = {}}}", ms / 1000, ms % 1000 * 1'000'000)},
         {"steering_tire_angle_rad", "0.125"},
         {"target_speed_mps", "10"},
         {"acceleration_mps2", "0.5"}});
    std::string text;
    for (const auto& [name, value] : fields) {
      text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
    }
    return send("/vehicle/driving_command", "visionpilot_msgs/msg/DrivingCommand", text, {ms / 1000.0});
  }

  Island& send(const std::string& topic, const std::string& type, const std::string& fields, When when) {
    if (when.until.value_or(0) != never_sent) {
      drive.ros(topic, type, "{" + fields + "}", when);
    }
    return *this;
  }

  Wire run() {
    odometry("10", {0, end_of("odometry")})
        .steering("0.05", {0, end_of("steering")})
        .heartbeat({0, end_of("heartbeat")});
    send("/localization/acceleration", "geometry_msgs/msg/AccelWithCovarianceStamped", "",
         {0, end_of("acceleration")});
    if (end_of("mode") != never_sent) {
      mode(2, 0);
    }
    for (int ms = 0; ms / 1000.0 <= end_of("command"); ms += 50) {
      command(ms);
    }
    return drive.run();
  }

  Drive drive;

 private:
  double end_of(const std::string& input) {
    return ends_.emplace(input, ends_.contains("all") ? ends_["all"] : duration_s_).first->second;
  }

  double duration_s_;
  std::map<std::string, double> ends_;
};

inline safety_island_msgs::ApprovedRequest approved(const Wire& wire, double t) {
  return wire.message<safety_island_msgs::ApprovedRequest>(approved_topic, t);
}

/// "DECISION FAULT_ID: velocity acceleration steering"
inline std::string output(const Wire& wire, double t) {
  const auto request = approved(wire, t);
  const auto& control = request.control;
  return fmt::format("{} {}: {:g} {:g} {:g}", std::array{"NORMAL", "STOP", "HOLD"}.at(request.decision),
                     request.fault_id, control.longitudinal.velocity, control.longitudinal.acceleration,
                     control.lateral.steering_tire_angle);
}

inline const std::string normal = "NORMAL 0: 10 0.5 0.125";
inline const std::string first_stop = "STOP 1: 10 -1.5 0.125";
/// A watch fires one microsecond past its limit.
inline constexpr double tick = 1e-6;

inline std::vector<std::string> latches(const Wire& wire) { return wire.said("supervisor", "latched"); }

}  // namespace reins::test
