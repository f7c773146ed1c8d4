#include <algorithm>
#include <cmath>

#include <reins/actors/simulation/body.hpp>

namespace reins {
namespace {

constexpr double filter_s = 0.1;
constexpr double rest_mps = 0.005;
// The command keeps this near the wheels, so that it does not wind up against a wall.
constexpr double max_lead_mps = 0.25;

double pushed(double speed, double drive, double resistance, double dt) {
  if (speed == 0) {
    return std::copysign(std::max(std::abs(drive) - resistance, 0.0) * dt, drive);
  }
  const double next = std::copysign(std::max(std::abs(speed) - resistance * dt, 0.0), speed) + drive * dt;
  return next * speed < 0 ? 0 : next;
}

}  // namespace

double SimulatedBody::step(const Traction& traction, std::optional<double> moved_m, double dt_s) {
  commanded_mps = traction.setpoint_mps.value_or(
      pushed(commanded_mps, traction.drive_mps2, traction.brake_mps2 + rolling_mps2, dt_s));
  if (moved_m) {
    measured_mps += (*moved_m - measured_mps * dt_s) / (filter_s + dt_s);
    measured_mps = std::abs(measured_mps) < rest_mps ? 0 : measured_mps;
    commanded_mps = std::clamp(commanded_mps, std::min(measured_mps, 0.0) - max_lead_mps,
                               std::max(measured_mps, 0.0) + max_lead_mps);
  }
  commanded_mps = std::clamp(commanded_mps, -top_speed_mps, top_speed_mps);
  measured_mps = moved_m ? measured_mps : commanded_mps;
  return moved_m.value_or(commanded_mps * dt_s);
}

}  // namespace reins
