#pragma once

#include <optional>
#include <string_view>

#include <reins/actors/messages/request.hpp>
#include <reins/runtime/config/settings.hpp>

namespace reins {

/// `[supervisor.limits]`: each is off unless given. They soften what software asks for, and never a stop.
struct Limits {
  std::optional<double> speed_mps;
  std::optional<double> accel_mps2;
  std::optional<double> decel_mps2;
  std::optional<double> jerk_mps3;
  std::optional<double> tire_angle_rad;
  std::optional<double> tire_rate_radps;
  std::optional<double> lateral_accel_mps2;
  double wheelbase_m = 0;

  static Limits read(const Settings& table, const Settings& geometry);
};

/// A limit that changed a request.
struct Clamp {
  std::string_view limit;  ///< Its key.
  double setting = 0;
  double wanted = 0;
  double given = 0;
};
BOOST_DESCRIBE_STRUCT(Clamp, (), (limit, setting, wanted, given))

struct Limited {
  Demand demand;
  std::optional<Clamp> clamp;  ///< The first that acted.
};

/// `before` is what was in force `elapsed` ago.
Limited apply_limits(const Limits& limits, const Demand& wanted, const Motion& before, Duration elapsed,
                     std::optional<double> measured_mps);

}  // namespace reins
