#pragma once

#include <chrono>

namespace reins {

using Duration = std::chrono::nanoseconds;
using namespace std::chrono_literals;

/// The runtime's monotonic time, real or virtual, counted from start-up. It has no now(): ask the runtime.
struct RunClock {
  using duration = Duration;
};
using Time = std::chrono::time_point<RunClock, Duration>;

inline constexpr Time never = Time::max();

constexpr double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
constexpr double to_seconds(Time time) { return to_seconds(time.time_since_epoch()); }
constexpr Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// An age equal to its limit is still good, so a watch fires at the first microsecond past it.
constexpr Time just_after(Time time) { return time == never ? never : time + 1us; }

}  // namespace reins
