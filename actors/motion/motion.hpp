#pragma once

// From the sensors back to ROS.

#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// `speed_fusion`: `motor_rotation`, checked against `pulse_rotation`, to `speed`.
void add_speed_fusion(Vehicle& vehicle, const Chassis& chassis);
/// `vehicle_motion`: `speed` and `tire_angle` to the frame vehicle_motion.
void add_vehicle_motion(Vehicle& vehicle);

enum class MotionSource {
  frame,   ///< The frame vehicle_motion, which may come from another process.
  topics,  ///< `speed`, which is integrated, and `tire_angle`.
};

/// `odometry`: the vehicle's motion, and perhaps an IMU, to /odom and /tf.
void add_odometry(Vehicle& vehicle, const Geometry& geometry, MotionSource source = MotionSource::frame);

}  // namespace reins
