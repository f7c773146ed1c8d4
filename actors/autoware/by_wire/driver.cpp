#include <cmath>

#include <fmt/core.h>

#include <reins/actors/autoware/by_wire/driver.hpp>
#include <reins/actors/messages/chassis.hpp>

namespace reins::autoware {

Driver::Driver(Context& context, const Features& features, bool clears_overrides)
    : Actor(context),
      simulated_gears_(features.simulated_gears),
      clears_overrides_(clears_overrides),
      lock_rad_(Geometry::read(settings("geometry")).max_tire_angle_rad),
      engage_timeout_(
          settings().duration("engage_timeout_s", 1s, {0.2, 60}, "for the vehicle to enable itself")),
      pedals_(PedalConverter::read(settings("converter"))),
      steering_(settings("converter")),
      approval_(latest(topics::approval,
                       [this] {
                         heard();
                         command();
                       })),
      chosen_gear_(latest(topics::chosen_gear)),
      chosen_lights_(latest(topics::chosen_lights)),
      status_output_(output(topics::engagement_status)),
      state_output_(output(topics::vehicle_state)),
      speed_output_(output(topics::speed)),
      tire_angle_output_(output(topics::tire_angle)),
      fault_(output(topics::fault)),
      memory_(kept<Memory>()),
      measured_(kept<SteeringConverter::Measured>()) {
  memory_.accessories.resize(features.accessories.size());
  on(topics::engagement, [this](const Engagement& engagement) { engage(engagement); });
  on(topics::accessory_command, [this](const AccessoryCommand& given) {
    if (memory_.engagement.full()) {
      memory_.accessories.at(given.index) = given.value;
    }
  });
  every(100ms, [this] {
    heard();
    publish();
  });
  show("speed_mps", feedback_.speed_mps, Shown::in_status);
  show("tire_angle_rad", feedback_.tire_angle_rad, Shown::in_status);
  show("gear", feedback_.state.gear);
  show("trouble", feedback_.trouble);
  show("steering_handshake", memory_.steering.phase);
  show("speed_handshake", memory_.speed.phase);
  explain(*this, [this] { return explanation(); });
}

void Driver::start() {
  steering_.resume(memory_.steer);
  steered_at_ = now();
}

void Driver::engage(const Engagement& engagement) {
  if (engagement.id == memory_.status.id) {
    return;  // It is told again after a restart.
  }
  memory_.engagement = engagement;
  memory_.status.id = engagement.id;
  memory_.status.progress = Progress::engaging;
  heard();
}

void Driver::heard() {
  const Feedback before = std::exchange(feedback_, feedback());
  heard_all_ |= feedback_.trouble.empty();
  measure();
  if (shake_hands(before)) {
    command();
  }
  const bool drives = memory_.steering.enables() || memory_.speed.enables();
  if (drives && !feedback_.trouble.empty() && approval_.decision != Decision::stop) {
    fault_({Cause::vehicle_fault, "vehicle trouble", feedback_.trouble});
  }
  memory_.status.working = feedback_.trouble.empty();
  memory_.status.obstacle = obstacle();
  if (memory_.status != published_status_) {
    status_output_(published_status_ = memory_.status);
  }
  if (feedback_.state != before.state || feedback_.speed_mps != before.speed_mps ||
      feedback_.tire_angle_rad != before.tire_angle_rad) {
    publish();
  }
}

/// Fills in what follows from the vehicle's reports.
void Driver::measure() {
  const int direction = direction_of(simulated_gears_ ? chosen_gear_ : feedback_.state.gear);
  memory_.reversing = direction == 0 ? memory_.reversing : direction < 0;
  if (feedback_.speed_mps) {
    const double mps = *feedback_.speed_mps;
    measured_.speed_mps = feedback_.speed_is_unsigned && memory_.reversing && mps > 0 ? -mps : mps;
    feedback_.speed_mps = measured_.speed_mps;
  }
  const auto wheel_rad = feedback_.state.steering_wheel_rad;
  if (wheel_rad && !feedback_.tire_angle_rad) {
    feedback_.tire_angle_rad = steering_.ratio().tire_angle_rad(*wheel_rad, measured_.speed_mps);
  }
  if (const auto tire_rad = feedback_.tire_angle_rad) {
    measured_.tire_rad = *tire_rad;
    measured_.wheel_rad =
        wheel_rad.value_or(steering_.ratio().wheel_angle_rad(*tire_rad, measured_.speed_mps));
  }
  feedback_.state.accessories.resize(memory_.accessories.size());
  for (std::size_t index = 0; index < memory_.accessories.size(); ++index) {
    feedback_.state.accessories[index].commanded = memory_.accessories[index];
  }
}

/// Returns whether either axis changed its phase.
bool Driver::shake_hands(const Feedback& before) {
  Engagement& engagement = memory_.engagement;
  std::string why = engagement.steering
                        ? reason_to_let_go("steering", memory_.steering, feedback_.steering, before.steering)
                        : "";
  if (why.empty() && engagement.speed) {
    why = reason_to_let_go("speed control", memory_.speed, feedback_.speed, before.speed);
  }
  if (!why.empty()) {
    engagement = {};
    memory_.status.progress = Progress::ended;
    memory_.status.why_ended = why;
  }
  if (!engagement.full()) {
    std::ranges::fill(memory_.accessories, std::nullopt);
  }

  // Nothing is taken from a person before the supervisor has approved something for it to do.
  const bool approved = approval_.lease.deadline == never
                            ? restarted()
                            : !std::holds_alternative<Release>(approval_.request.demand);
  const std::pair phases{memory_.steering.phase, memory_.speed.phase};
  memory_.steering.step(engagement.steering && approved, feedback_.steering, now());
  memory_.speed.step(engagement.speed && approved, feedback_.speed, now());
  if (engagement.any() && approved && !memory_.steering.under_way() && !memory_.speed.under_way()) {
    memory_.status.progress = Progress::engaged;
  }
  return phases != std::pair{memory_.steering.phase, memory_.speed.phase};
}

std::string Driver::reason_to_let_go(std::string_view axis, const Handshake& handshake,
                                     const AxisReport& report, const AxisReport& before) const {
  if (feedback_.emergency_button) {
    return "the emergency button is pressed";
  }
  if (report.overridden && (handshake.enables() || !before.overridden)) {
    return "a person has taken over";
  }
  if (handshake.phase == Phase::engaged && report.enabled == false && heard_all_) {
    return feedback_.trouble.empty() ? fmt::format("the vehicle has disabled its {}", axis)
                                     : feedback_.trouble;
  }
  if (!handshake.enables() && stopped(approval_, now())) {
    return "a stop was latched while engaging";
  }
  if (handshake.under_way() && now() - handshake.began > engage_timeout_) {
    return fmt::format("the vehicle did not {} within {} s",
                       report.overridden ? "clear its override" : fmt::format("enable its {}", axis),
                       to_seconds(engage_timeout_));
  }
  return "";
}

std::string Driver::obstacle() const {
  if (feedback_.emergency_button) {
    return "the emergency button is pressed";
  }
  const bool held = !clears_overrides_ && feedback_.steering.overridden && feedback_.speed.overridden;
  return feedback_.trouble.empty() && held ? "a person is overriding" : feedback_.trouble;
}

std::optional<Obstacle> Driver::explanation() const {
  if (memory_.engagement.any() && !feedback_.trouble.empty()) {
    return Obstacle{"not_ready", feedback_.trouble, "check the vehicle and its bus"};
  }
  const Shift gear = feedback_.state.gear;
  const bool wrong = chosen_gear_ != Shift::none && chosen_gear_ != gear;
  if (simulated_gears_ || !memory_.speed.enables() || (!wrong && direction_of(gear) != 0)) {
    return {};
  }
  return Obstacle{"gear",
                  fmt::format("the gear is {}, and {} is asked for", name_of(gear), name_of(chosen_gear_)),
                  wrong ? "it shifts at rest, and at most once in 2 s" : "command DRIVE or REVERSE"};
}

void Driver::publish() {
  speed_output_({feedback_.speed_mps, at_rest(feedback_.speed_mps)});
  tire_angle_output_({feedback_.tire_angle_rad});
  state_output_(feedback_.state);
}

void Driver::command() {
  Setpoints setpoints{.speed_enabled = memory_.speed.enables(),
                      .steering_enabled = memory_.steering.enables(),
                      .accessories = memory_.accessories};
  const bool drives = setpoints.speed_enabled || setpoints.steering_enabled;
  const Demand& demand = approval_.request.demand;
  const bool may_follow = feedback_.trouble.empty() || std::holds_alternative<Stop>(demand);
  if (drives && (approval_.lease.deadline == never || !may_follow)) {
    return;  // A stop is on its way. If it does not come, the last lease runs out.
  }
  setpoints.clear_override = !drives && (memory_.steering.under_way() || memory_.speed.under_way());
  if (!setpoints.speed_enabled || !setpoints.steering_enabled) {
    std::ranges::fill(setpoints.accessories, std::nullopt);
  }
  set_steering(setpoints, demand);
  memory_.steer = setpoints.steer;
  set_speed(setpoints, demand);

  Setpoints fallback = setpoints;
  fallback.steer = steering_.held();
  if (fallback.speed_enabled) {
    const auto* stop = std::get_if<Stop>(&demand);
    set_stop(fallback, {.decel_mps2 = stop != nullptr ? stop->decel_mps2 : 0});
  }
  // Letting go needs no approval, so it works while the supervisor hangs.
  send(setpoints, fallback, drives ? approval_.lease : Lease());
}

void Driver::set_steering(Setpoints& setpoints, const Demand& demand) {
  const double dt_s = std::min(to_seconds(now() - std::exchange(steered_at_, now())), 0.1);
  double tire_rad = measured_.tire_rad;
  if (!setpoints.steering_enabled) {
    setpoints.tire_angle_rad = std::clamp(tire_rad, -lock_rad_, lock_rad_);
    setpoints.steer = steering_.rest(measured_);
    return;
  }
  if (const auto* motion = std::get_if<Motion>(&demand)) {
    tire_rad = motion->tire_angle_rad;
    setpoints.tire_rate_radps = motion->tire_rate_radps.value_or(0);
  } else if (const auto* effort = std::get_if<Effort>(&demand)) {
    tire_rad = effort->steering * lock_rad_;
  } else if (const auto* stop = std::get_if<Stop>(&demand)) {
    tire_rad = stop->tire_angle_rad.value_or(tire_rad);
  }
  setpoints.tire_angle_rad = std::clamp(tire_rad, -lock_rad_, lock_rad_);
  // A loop that is closed on a lost measurement would wind the steering to its lock.
  setpoints.steer = feedback_.tire_angle_rad ? steering_.steer(setpoints.tire_angle_rad,
                                                               setpoints.tire_rate_radps, measured_, dt_s)
                                             : steering_.held();
  setpoints.lights = chosen_lights_;
}

void Driver::set_speed(Setpoints& setpoints, const Demand& demand) {
  if (!setpoints.speed_enabled) {
    memory_.shifter.gear = Shift::none;
    memory_.accel_mps2 = memory_.brake = 0;
    return;
  }
  const auto* stop = std::get_if<Stop>(&demand);
  const Shift gear = simulated_gears_ ? chosen_gear_ : feedback_.state.gear;
  const Shift wanted = stop != nullptr ? Shift::none : chosen_gear_;
  const bool shifting =
      !simulated_gears_ && memory_.shifter.step(wanted, gear, at_rest(feedback_.speed_mps), now());
  setpoints.gear = simulated_gears_ ? gear : memory_.shifter.gear;
  if (stop != nullptr || shifting) {
    set_stop(setpoints, stop != nullptr ? *stop : Stop());
    return;
  }
  // Autoware's acceleration is along the gear that it wants. In another, it would speed up the wrong way.
  const auto* motion = std::get_if<Motion>(&demand);
  const int direction = direction_of(gear);
  const bool may_go = direction != 0 && (wanted == Shift::none || direction_of(wanted) == direction) &&
                      (motion == nullptr || motion->speed_mps * direction >= 0);
  setpoints.speed_mps = memory_.reversing ? -0.0 : 0.0;
  if (const auto* effort = std::get_if<Effort>(&demand)) {
    setpoints.pedals = pedals_.limited({effort->throttle, effort->brake});
  } else if (motion != nullptr) {
    setpoints.speed_mps = may_go && motion->speed_mps != 0 ? motion->speed_mps : setpoints.speed_mps;
    setpoints.accel_mps2 = motion->accel_mps2;
    setpoints.jerk_mps3 = motion->jerk_mps3.value_or(0);
    setpoints.pedals = pedals_.pedals_for(motion->accel_mps2, measured_.speed_mps);
  }
  if (!may_go) {
    setpoints.accel_mps2 = std::min(setpoints.accel_mps2, 0.0);
    setpoints.pedals.throttle = 0;
  }
  memory_.accel_mps2 = setpoints.accel_mps2;
  memory_.brake = setpoints.pedals.brake;
}

void Driver::set_stop(Setpoints& setpoints, const Stop& stop) const {
  const Stop firm{stop.speed_mps, std::max(stop.decel_mps2, approval_.stop_decel_mps2)};
  setpoints.speed_mps = firm.speed_mps == 0 && memory_.reversing ? -0.0 : firm.speed_mps;
  setpoints.accel_mps2 = std::min(-firm.decel_mps2, memory_.accel_mps2);
  setpoints.jerk_mps3 = 0;
  setpoints.pedals = pedals_.pedals_for(firm, measured_.speed_mps);
  setpoints.pedals.brake = std::max(setpoints.pedals.brake, memory_.brake);
}

}  // namespace reins::autoware
