#pragma once

#include <cstdint>
#include <optional>

#include <reins/actors/messages/request.hpp>
#include <reins/runtime/actor/system_topics.hpp>

namespace reins {

/// The speed from which a stop ramps down: the slower of what was approved and what is measured. It is 0,
/// which brakes at once, if the speed is unknown or the two differ in direction.
double ramp_start_mps(double approved_mps, std::optional<double> measured_mps);

/// A stop that lasts until an operator ends it.
class Latch {
 public:
  Latch() = default;
  Latch(double decel_mps2, Duration reenable_window) : decel_mps2_(decel_mps2), window_(reenable_window) {}

  /// Begins a stop, or gives the present one a new reason. Either drops a pending press. True if it begins.
  bool trip(Fault fault, double speed_mps, Time now);
  /// Something else has braked harder, so the ramp must not pull the speed up again.
  void collapse_ramp() { start_mps_ = 0; }

  /// A press counts only while latched, and only for the window.
  void press(Time time);
  bool press_pending(Time now) const { return pressed_at_ && now - *pressed_at_ <= window_; }
  void clear();
  /// After a swap: the same stop, at rest.
  void go_on_from(std::optional<Fault> fault, std::uint32_t id);

  bool latched() const { return fault_.has_value(); }
  const std::optional<Fault>& fault() const { return fault_; }
  /// Of the present stop, or else the last.
  std::uint32_t id() const { return id_; }
  double speed_mps(Time now) const;
  Time ramp_end() const;

 private:
  double decel_mps2_ = 0;
  Duration window_{};
  std::optional<Fault> fault_;
  std::uint32_t id_ = 0;
  Time began_;
  double start_mps_ = 0;
  std::optional<Time> pressed_at_;
};

}  // namespace reins
