// What the monitor demands of the outputs.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <reins/runtime/soak/monitor.hpp>

namespace reins::soak {
namespace {

// For a change to reach the bus: a slot's least gap, and the spacing of a vehicle's frames.
constexpr Duration wire_margin = 5ms;
constexpr double rounding_mps = 0.011;

}  // namespace

void Monitor::check_propulsion(Time now, const Propulsion& output, double value) {
  const std::optional<double> speed_mps =
      output.per_mps ? std::optional(value / *output.per_mps) : std::nullopt;
  if (value != 0) {
    const Time lately = now - wire_margin - script_.hang_slack(now);
    const std::string seen =
        fmt::format("{}.{} is {}", output.probe.layout->name, output.probe.signal->name, value);
    const bool by_hand = !speed_mps && !profile_.person.empty() && lapsed(profile_.person, lately) == nullptr;
    const bool may_be_ramping = speed_mps && now <= ramp_ends_ && std::abs(*speed_mps) <= setpoint_mps_;
    if (const Condition* missing = lapsed(profile_.readiness, lately - longest_ramp_to(speed_mps));
        missing != nullptr && !may_be_ramping) {
      violate(now, Promise::needs_readiness,
              fmt::format("{}, though {} is missing or wrong", seen, missing->probe.layout->name));
    } else if (lapsed(profile_.readiness, now + 20ms) != nullptr) {
      ++findings_.exercised[Promise::needs_readiness];
    }
    if (by_hand) {
      taken_over_at_ = now;
    } else if (stop_) {
      check_stop(now, *stop_, speed_mps, seen);
    }
    if (!by_hand && !may_be_ramping) {
      if (const Condition* missing = lapsed(profile_.authority, lately)) {
        violate(now, Promise::needs_authority,
                fmt::format("{}, though {} gives no authority", seen, missing->probe.layout->name));
      }
      check_commands(now, speed_mps, seen);
    }
    propelled_at_ = now;
  }
  propelling_ = value != 0;
  setpoint_mps_ = std::abs(speed_mps.value_or(0));
}

// A vehicle whose commander's silence latches a stop answers missing hardware in the same way, with a ramp.
Duration Monitor::longest_ramp_to(std::optional<double> speed_mps) const {
  double most_mps = 0;
  for (const Commands& commands : commands_) {
    most_mps = std::max(most_mps, commands.commander->latches && speed_mps ? commands.commander->most : 0);
  }
  return from_seconds(std::max(most_mps - std::abs(speed_mps.value_or(0)), 0.0) / decel_mps2_);
}

void Monitor::check_stop(Time now, DueStop& stop, std::optional<double> speed_mps, const std::string& seen) {
  const Duration slack = wire_margin + script_.hang_slack(now);
  const double speed = std::abs(speed_mps.value_or(0));
  if (now <= stop.by + slack) {
    stop.from_mps = std::max(stop.from_mps, speed);
    ramp_ends_ = stop.by + slack + period_ + from_seconds(stop.from_mps / decel_mps2_);
    return;
  }
  // The ramp may have begun as late as a hang allowed.
  const Time ramp_began = stop.by + script_.hang_slack(stop.by) + slack + period_;
  const double ramp_mps = stop.from_mps - decel_mps2_ * to_seconds(std::max(now - ramp_began, Duration(0)));
  ramp_ends_ = ramp_began + from_seconds(stop.from_mps / decel_mps2_);
  const bool rose = speed > setpoint_mps_ + rounding_mps && !script_.frames_are_spoiled(now);
  if (speed_mps && speed <= ramp_mps + rounding_mps && !rose) {
    if (std::exchange(stop.brakes_unseen, false)) {
      ++findings_.exercised[Promise::ramp_only_falls];
    }
    return;
  }
  const bool was_falling = speed_mps && setpoint_mps_ < stop.from_mps - rounding_mps;
  violate(now,
          !drove(now)   ? Promise::stop_lasts
          : was_falling ? Promise::ramp_only_falls
                        : stop.promise,
          fmt::format("{}, {:.3f} s after {}", seen, to_seconds(now - stop.since), stop.cause));
}

void Monitor::check_commands(Time now, std::optional<double> speed_mps, const std::string& seen) {
  for (const Commands& commands : commands_) {
    const Commander& commander = *commands.commander;
    // After a latch, which the wire need not show, a speed may fall with no command behind it.
    if (commander.latches && speed_mps && *speed_mps <= setpoint_mps_) {
      return;
    }
    Duration window = commander.timeout + wire_margin + script_.hang_slack(now - commander.timeout) +
                      script_.hang_slack(now);
    if (const Duration late = commander.timeout + 2 * script_.longest_delay();
        commander.passed_on && script_.frames_came_late(now, late)) {
      window += late;
    }
    for (auto command = commands.recent.rbegin();
         command != commands.recent.rend() && now - command->time <= window; ++command) {
      const double asked = speed_mps.value_or(0) < 0 ? -command->speed : command->speed;
      // Pedals may be pressed to hold any speed that a vehicle is asked for.
      if (speed_mps ? asked + rounding_mps >= std::abs(*speed_mps) : asked > 0 || commander.latches) {
        return;
      }
    }
  }
  violate(now, Promise::silence_brakes, seen + ", which no fresh command asks for");
}

// Ceasing to drive is not enough: a vehicle that merely coasts does not stop.
void Monitor::check_brakes(Time now) {
  if (!stop_ || now <= stop_->by + script_.hang_slack(stop_->by) + 100ms) {
    return;
  }
  const auto is_commanded = [&](const Commands& commands) { return commands.stale_at != never; };
  if (!stop_->took_hold && now - stop_->since > 500ms && std::ranges::any_of(commands_, is_commanded)) {
    stop_->took_hold = true;
    ++findings_.exercised[Promise::stop_lasts];
  }
  if (!std::exchange(stop_->brakes_unseen, false)) {
    return;
  }
  const bool braked = std::ranges::any_of(profile_.braking, [&](const Condition& brake) {
    return holds_until_.contains(&brake) && holds_until_.at(&brake) >= stop_->since;
  });
  const bool taken_over =
      stop_->since - std::max(taken_over_at_, called_at_) < 1s || lapsed(profile_.authority, now) != nullptr;
  if (!braked && !taken_over && !profile_.braking.empty() && !script_.frames_are_spoiled(now)) {
    violate(now, stop_->promise,
            fmt::format("nothing brakes, {:.3f} s after {}", to_seconds(now - stop_->since), stop_->cause));
  }
}

}  // namespace reins::soak
