#pragma once

// Drivers follow the supervisor's approval, and copy its lease onto their frames.

#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// `motor`: a VESC. It also writes `motor_rotation`, `motor_readiness` and `drive_sign`.
void add_vesc(Vehicle& vehicle, const Chassis& chassis);
/// `steering`: a hobby servo on a controller's PWM output. It also writes `tire_angle`.
void add_servo_steering(Vehicle& vehicle, const Chassis& chassis);

}  // namespace reins
