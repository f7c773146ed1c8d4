#include <algorithm>
#include <cmath>

#include <reins/actors/input/shaping.hpp>

namespace reins {

Motion solve_ackermann(const Chassis& chassis, double speed_mps, double turn_rate_radps) {
  constexpr double least_speed_mps = 0.01;
  if (std::abs(speed_mps) < least_speed_mps) {
    return {};
  }
  const auto& [geometry, drivetrain] = chassis;
  const double angle = std::atan(geometry.wheelbase_m * turn_rate_radps / speed_mps);
  const double speed = std::clamp(std::abs(speed_mps), drivetrain.min_speed_mps, drivetrain.max_speed_mps);
  return {.speed_mps = std::copysign(speed, speed_mps),
          .tire_angle_rad = std::clamp(angle, -geometry.max_tire_angle_rad, geometry.max_tire_angle_rad)};
}

InputCurve InputCurve::read(const Settings& table) {
  return {table.number("dead_zone", 0.05, {0, 0.9}, "a throttle below it counts as none"),
          table.number("expo", 0.5, {0, 1}, "0 is a straight throttle curve, 1 a parabola")};
}

double InputCurve::shape(double stick) const {
  const double travel = std::max(0.0, std::min(std::abs(stick), 1.0) - dead_zone) / (1 - dead_zone);
  return std::copysign((1 - expo) * travel + expo * travel * travel, stick);
}

Effort InputCurve::effort(double throttle_stick, double steering_stick, Direction direction) const {
  const double throttle = shape(throttle_stick);
  return {std::max(0.0, throttle), std::max(0.0, -throttle), -std::clamp(steering_stick, -1.0, 1.0),
          direction};
}

}  // namespace reins
