#include <cmath>

#include <reins/actors/autoware/by_wire/simulated_vehicle.hpp>

#include "actors.hpp"
#include "bound_frame.hpp"

namespace reins::generic {
namespace {

using autoware::Disturbance;
using autoware::Shift;
using autoware::SimulatedSystem;

/// How a vehicle that controls its own speed gets there. Both speeds are along its direction of travel.
double accel_to_reach(double target_mps, double speed_mps, double asked_mps2) {
  constexpr double gain_per_s = 2;
  constexpr double most_mps2 = 4;
  constexpr double least_braking_mps2 = 0.5;
  const double accel =
      gain_per_s * (target_mps - speed_mps) + (speed_mps >= target_mps ? std::min(asked_mps2, 0.0) : 0);
  return std::clamp(accel, -most_mps2, target_mps == 0 ? -least_braking_mps2 : most_mps2);
}

class SimulatedHardware : public autoware::SimulatedVehicle {
 public:
  SimulatedHardware(Context& context, const Bindings& bindings)
      : SimulatedVehicle(context),
        sent_(bindings.sent),
        commands_(
            *this, sent_, [this](const auto& frame, const auto& bound) { return timeout_of(frame, bound); },
            [this] { take(); }) {
    for (const FrameBindings& frame : bindings.received.frames) {
      reports_.emplace_back(BoundFrame(*this, frame),
                            SlotOptions{.period = report_period, .paced_by_writer = true});
    }
  }

 private:
  struct Systems {
    SimulatedSystem speed;
    SimulatedSystem steering;
  };

  Duration timeout_of(const FrameBindings& bindings, const CanFrame& frame) const {
    return std::max(command_timeout(), 3 * period_of(bindings, frame));
  }

  bool blocked() const {
    return systems_.speed.overridden || systems_.steering.overridden || disturbed_by(Disturbance::button);
  }

  void take() {
    watch();
    if (!commands_.missing().empty()) {
      return;
    }
    const auto command = [this](SimulatedSystem& system, Quantity own) {
      const bool enable = commands_.get(Quantity::enabled) != 0 && commands_.get(own) != 0;
      system.command(enable, commands_.is_on(Quantity::clear_override), !blocked());
    };
    command(systems_.speed, Quantity::speed_enabled);
    command(systems_.steering, Quantity::steering_enabled);
  }

  void watch() {
    const bool silent = !commands_.missing().empty();
    systems_.speed.watch(disturbed_by(Disturbance::throttle) || disturbed_by(Disturbance::brake), silent);
    systems_.steering.watch(disturbed_by(Disturbance::steering), silent);
    const bool disables = blocked();
    for (SimulatedSystem* system : {&systems_.speed, &systems_.steering}) {
      system->enabled &= !disables;
      // Without these signals, an override ends with the touch, and the edge is that frames begin.
      system->overridden &= sent_.has(Quantity::clear_override) || system->touched;
      system->asked &= sent_.has_enable() || !silent;
    }
  }

  Applied apply() override {
    watch();
    Applied applied;
    if (systems_.steering.enabled) {
      applied.steer = commands_.get(Quantity::steer);
      applied.tire_angle_rad = commands_.get(Quantity::tire_angle);
    }
    if (!systems_.speed.enabled) {
      return applied;
    }
    const auto target_mps = commands_.get(Quantity::speed);
    applied.pedals = {commands_.get(Quantity::throttle).value_or(0),
                      commands_.get(Quantity::brake).value_or(0)};
    applied.accel_mps2 = commands_.get(Quantity::acceleration);
    applied.gear = commands_.is_negative(Quantity::speed) ? Shift::reverse : Shift::drive;
    if (const auto gear = commands_.get(Quantity::gear)) {
      applied.gear = static_cast<Shift>(*gear);
    }
    if (target_mps) {
      const bool turns_round = direction_of(applied.gear) != direction_of(body().gear);
      applied.accel_mps2 = accel_to_reach(turns_round ? 0 : std::abs(*target_mps),
                                          std::abs(body().car.speed_mps), applied.accel_mps2.value_or(0));
    }
    return applied;
  }

  double value_of(const Binding& binding) const {
    const SimulatedSystem& speed = systems_.speed;
    const SimulatedSystem& steering = systems_.steering;
    const autoware::Lights lights = steering.enabled ? commands_.lights() : autoware::Lights();
    switch (binding.quantity) {
      case Quantity::speed:
        return body().car.speed_mps;
      case Quantity::throttle:
        return body().pedals.throttle;
      case Quantity::brake:
        return body().pedals.brake;
      case Quantity::gear:
        return static_cast<double>(body().gear);
      case Quantity::tire_angle:
        return body().car.tire_angle_rad;
      case Quantity::steering_wheel:
        return steering_wheel_rad();
      case Quantity::turn_indicators:
        return static_cast<double>(lights.turn);
      case Quantity::hazard_lights:
        return lights.hazard;
      case Quantity::lights:
        return code_of(lights);
      case Quantity::enabled:
        return speed.enabled || steering.enabled;
      case Quantity::speed_enabled:
        return speed.enabled;
      case Quantity::steering_enabled:
        return steering.enabled;
      case Quantity::override:
        return speed.overridden || steering.overridden;
      case Quantity::speed_override:
        return speed.overridden;
      case Quantity::steering_override:
        return steering.overridden;
      case Quantity::emergency_button:
        return disturbed_by(Disturbance::button);
      case Quantity::fault:
        return disturbed_by(Disturbance::fault);
      case Quantity::battery:
        return 100;
      default:
        return commands_.get(Quantity::accessory, binding.accessory).value_or(0);
    }
  }

  void send_reports() override {
    watch();
    for (FrameWriter& report : reports_) {
      report.write(
          [this](const BoundSignal& bound, can::Frame& page) { bound.write(page, value_of(bound.binding)); });
    }
  }

  Side sent_;
  FrameReader commands_;
  std::vector<FrameWriter> reports_;
  Systems& systems_ = kept<Systems>();
};

}  // namespace

void add_simulated_hardware(Vehicle& vehicle, const Bindings& bindings) {
  vehicle.add<SimulatedHardware>("simulated_vehicle", lanes::simulation, bindings);
}

}  // namespace reins::generic
