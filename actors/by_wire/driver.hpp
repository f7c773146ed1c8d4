#pragma once

#include <reins/actors/by_wire/converter.hpp>
#include <reins/actors/by_wire/features.hpp>
#include <reins/actors/by_wire/handshake.hpp>
#include <reins/actors/by_wire/shifter.hpp>
#include <reins/actors/chassis/kinematics.hpp>
#include <reins/actors/motion/estimate.hpp>
#include <reins/runtime/actor/obstacle.hpp>
#include <reins/runtime/actor/system_topics.hpp>
#include <reins/runtime/base/few.hpp>

namespace reins::by_wire {

/// What a vehicle last said. A measurement is left out while its report is missing or invalid.
struct Feedback {  // NOLINT(bugprone-exception-escape): moving a Few allocates nothing.
  std::optional<double> speed_mps;
  bool speed_is_unsigned = false;        ///< Then the gear gives the sign.
  std::optional<double> tire_angle_rad;  ///< With none, it follows from the steering wheel's.
  VehicleState state;
  AxisReport steering;
  AxisReport speed;
  bool emergency_button = false;
  std::string trouble;  ///< A fault, or a needed report that is missing; empty if there is none.

  /// Every sensor of the speed, to be checked against each other. With none, `speed_mps` is the only one.
  Few<Reading> speed_sensors;
  /// When the steering's reading came, and whether it may be a code. By default, when it last changed.
  std::optional<Reading> steering_sensor;
  std::optional<bool> brake_enabled;  ///< If the brake says so apart from the throttle.
  bool is_silent = false;             ///< Reports have ceased to come.

  /// Of a differential base, in place of the speed and the steering.
  Few<Reading> left_sensors;
  Few<Reading> right_sensors;
  std::optional<double> yaw_rate_radps;  ///< Of a car that measures it.
  std::optional<double> distance_m;      ///< These two are counted, from any origin.
  std::optional<double> turned_rad;
  double count_step_m = 0;

  bool is_waking = false;         ///< The hardware is being enabled step by step, and is to be told to stand.
  std::string why_not_enabled;    ///< If that has failed, or is lost.
  bool must_be_disabled = false;  ///< Step by step, before an exit.
  std::string overridden_by;      ///< While it is overridden: the signal that says so, and its value.
};

/// Everything that a vehicle's command frames may hold. What is not enabled is at rest.
struct Setpoints {  // NOLINT(bugprone-exception-escape): as above.
  bool clear_override = false;

  bool speed_enabled = false;
  double speed_mps = 0;   ///< Negative in reverse.
  double accel_mps2 = 0;  ///< Along the direction of travel.
  double jerk_mps3 = 0;
  Pedals pedals;
  Shift gear = Shift::none;

  bool steering_enabled = false;
  double tire_angle_rad = 0;
  double tire_rate_radps = 0;
  double steer = 0;  ///< From the SteeringConverter.
  Lights lights;

  std::vector<std::optional<double>> accessories;  ///< Those that have been commanded.
  Few<std::optional<double>> standing;  ///< What leaves a control as it is, for a frame with no enable.

  double yaw_rate_radps = 0;     ///< Of a differential base.
  std::uint32_t engagement = 0;  ///< The id of the one in force; 0 if Reins only brakes, or works nothing.
  bool keeps_brakes = false;     ///< It has them, or is taking them back, with no engagement.
  bool secured = false;
  /// That of the speed; at a speed of 0, the way that it is to go.
  Direction direction = Direction::forward;
};

/// The driver of a vehicle that is driven by wire. It engages and releases the actuators, turns each
/// approval into setpoints and notices a person taking over. A vehicle adds only how its frames are coded.
class Driver : public Actor {
  Features features_;
  bool clears_overrides_;
  bool attended_ = is_attended(settings("chassis"));
  Geometry geometry_ = Geometry::read_as(features_.kind, settings("geometry"));
  double lock_rad_ = geometry_.max_tire_angle_rad;
  Trim trim_ = read_trim(*this, features_.kind);
  Duration engage_timeout_ = settings().duration(
      "engage_timeout_s", 1s, {0.2, 60}, "how long the vehicle may take to report that it is enabled");
  PedalConverter pedals_ = PedalConverter::read(settings("converter"));
  SteeringConverter steering_{settings("converter"), trim_};
  std::optional<std::string> uncalibrated_;  ///< Why its pedals cannot follow an acceleration.

  // `listen` adds the inputs that are events.
  const Approval& approval_ = latest(topics::approval, [this] {
    read_feedback();
    send_setpoints();
  });
  const Shift& chosen_gear_ = latest(topics::chosen_gear);
  const Lights& chosen_lights_ = latest(topics::chosen_lights, {}, Writer::optional);
  Output<EngagementStatus> status_output_ = output(topics::engagement_status);
  std::function<void(const VehicleState&)> state_output_ = copying_output(topics::vehicle_state);
  Output<Speed> speed_output_ = output(topics::speed);
  Output<TireAngle> tire_angle_output_ = output(topics::tire_angle);
  Output<Actuation> actuation_output_ = output(topics::actuation);
  Output<Fault> fault_ = output(topics::fault);

 public:
  void start() override;

 protected:
  /// With `clears_overrides`, an override stands until it is cleared, so it is no obstacle to engaging.
  Driver(Context& context, const Features& features, bool clears_overrides);

  virtual Feedback feedback() const = 0;
  /// Past the lease's deadline, `fallback` is to go out.
  virtual void send(const Setpoints& setpoints, const Setpoints& fallback, Lease lease) = 0;

  /// Cuts speed, acceleration, pedals and steering to what the frames can carry.
  virtual void clip(Setpoints& /*setpoints*/) const {}

  /// To be called after each report from the vehicle.
  void read_feedback();

  const Geometry& geometry() const { return geometry_; }
  /// By a report or by a condition, even one that has not yet lasted for long enough to count.
  bool may_be_overridden() const;
  /// An empty list for `feedback()` to fill, with the memory of an earlier one.
  std::vector<AccessoryState> spare_accessories() const;

  // An earlier name.
  void heard() { read_feedback(); }

 private:
  struct Memory;

  void listen();
  void follow_tuning();
  void take_trim();
  void measure();
  void measure_speed();
  void measure_sides();
  void measure_steering();
  void watch_gear();
  bool is_limited() const;
  void watch_for_a_stall();
  void watch_for_rollback();
  void watch_counts(bool have_changed);
  double told_mps2(std::optional<double> told_mps, const SpeedEstimate& estimate) const;
  double pace_mps() const;
  bool suspects_a_dropout(const Feedback& before);
  bool step_axes(const Feedback& before);
  std::optional<std::string> why_not_ready() const;
  std::optional<Obstacle> why_held() const;
  std::optional<Obstacle> explanation() const;
  void publish_readings();
  void publish_actuation(bool even_of_setpoints);

  void send_setpoints();
  Setpoints for_hardware(Setpoints setpoints) const;
  void set_steering(Setpoints& setpoints, const Demand& demand);
  void set_speed(Setpoints& setpoints, const Demand& demand);
  void note_actuation(Setpoints sent, bool driven);
  void set_drive(Setpoints& setpoints, const Demand& demand);
  void set_stop(Setpoints& setpoints, Stop stop, bool rolls_backwards = false) const;
  bool must_brake(const Demand& demand, Shift gear) const;

  Trim wanted_trim_ = trim_;
  Memory& memory_;
  Feedback feedback_;
  Speed speed_;
  bool heard_all_ = false;
  SteeringConverter::Measured& measured_;  ///< The last that was checked.
  EngagementStatus published_status_;
  Actuation actuation_;
  std::optional<Actuation> published_actuation_;
  Time steered_at_;
  Time heard_at_ = never;

  // Members only to keep their memory.
  Setpoints spare_setpoints_;
  Setpoints spare_fallback_;
  mutable std::vector<AccessoryState> spare_accessories_;
};

}  // namespace reins::by_wire
