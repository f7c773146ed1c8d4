#include <algorithm>
#include <cmath>

#include <reins/actors/safety/latch.hpp>

namespace reins {

double ramp_start_mps(double approved_mps, std::optional<double> measured_mps) {
  return std::clamp(measured_mps.value_or(0), std::min(approved_mps, 0.0), std::max(approved_mps, 0.0));
}

bool Latch::trip(Fault fault, double speed_mps, Time now) {
  const bool begins = !latched();
  if (begins) {
    ++id_;
    began_ = now;
    start_mps_ = speed_mps;
  }
  fault_ = std::move(fault);
  pressed_at_.reset();
  return begins;
}

void Latch::press(Time time) {
  if (latched() && time >= began_) {
    pressed_at_ = time;
  }
}

void Latch::clear() {
  fault_.reset();
  pressed_at_.reset();
  start_mps_ = 0;
}

void Latch::go_on_from(std::optional<Fault> fault, std::uint32_t id) {
  fault_ = std::move(fault);
  id_ = id;
}

double Latch::speed_mps(Time now) const {
  const double left = std::abs(start_mps_) - decel_mps2_ * to_seconds(now - began_);
  return now < ramp_end() ? std::copysign(left, start_mps_) : 0;
}

Time Latch::ramp_end() const {
  return start_mps_ == 0 ? began_ : began_ + from_seconds(std::abs(start_mps_) / decel_mps2_);
}

}  // namespace reins
