#include <reins/actors/drivers/servo.hpp>
#include <reins/actors/messages/frames.hpp>
#include <reins/actors/simulation/simulation.hpp>

namespace reins {
namespace {

class SimulatedServo : public Actor {
 public:
  SimulatedServo(Context& context, const Chassis& chassis) : Actor(context) {
    frame_.on_receive([this, lock_rad = chassis.geometry.max_tire_angle_rad](const can::Frame& pwm) {
      if (enabled_.read_raw(pwm) != 0 && std::exchange(pwm_, pwm) != pwm) {
        tire_angle_(lock_rad * servo_.steering_of(duty_.read(pwm)));
      }
    });
  }

 private:
  Servo servo_ = Servo::read(settings());
  CanFrame frame_ = frame_on_bus(*this, "main_controller_external_pwm0_request");
  const can::Signal& enabled_ = frame_.signal("enabled");
  const can::Signal& duty_ = frame_.signal("duty_cycle");
  Output<double> tire_angle_ = output(topics::simulated_tire_angle);
  can::Frame pwm_;
};

}  // namespace

void add_simulated_servo(Vehicle& vehicle, const Chassis& chassis) {
  vehicle.add<SimulatedServo>("simulated_steering", lanes::simulation, chassis);
}

}  // namespace reins
