#pragma once

#include <atomic>
#include <optional>

#include <reins/runtime/base/time.hpp>

namespace reins {

enum class Timing { real_time, virtual_time };

/// The runtime's time. It stands at zero until the actors start. Any thread may read it.
class Clock {
 public:
  using Steady = std::chrono::steady_clock;

  explicit Clock(Timing timing) : timing_(timing) {}

  bool is_virtual() const { return timing_ == Timing::virtual_time; }
  /// It runs on through a swap.
  void start() {
    if (!is_virtual() && epoch_.load() == Steady::time_point()) {
      epoch_ = Steady::now();
    }
  }
  void set_virtual(Time time) { virtual_now_ = time; }

  Time now() const {
    const Steady::time_point epoch = epoch_;
    return is_virtual() || epoch == Steady::time_point() ? virtual_now_ : Time(Steady::now() - epoch);
  }
  Steady::time_point to_steady(Time time) const { return epoch_.load() + time.time_since_epoch(); }

  /// `time` since the Unix epoch, for stamps. Virtual time begins at that epoch.
  Duration stamp(Time time) const {
    if (const Duration simulated = sim_time_; simulated >= 0s) {
      return simulated;
    }
    const Duration wall =
        is_virtual() ? now().time_since_epoch() : std::chrono::system_clock::now().time_since_epoch();
    return wall + wall_step_.load() - (now() - time);
  }
  /// From now on, stamps follow `/clock`.
  void set_sim_time(Duration time) { sim_time_ = time; }
  /// A scenario's fault.
  void step_wall(Duration step) { wall_step_ = wall_step_.load() + step; }

 private:
  Timing timing_;
  std::atomic<Steady::time_point> epoch_{};
  Time virtual_now_;
  std::atomic<Duration> sim_time_{-1s};
  std::atomic<Duration> wall_step_{0s};
};

}  // namespace reins
