#pragma once

// Where commands come in. Consumers turn ROS messages into frames; the other actors turn frames into
// requests.

#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// `joy_consumer`: sensor_msgs/Joy, through a profile, to ros_actuator_command.
void add_joy_consumer(Vehicle& vehicle);
/// `velocity_consumer`: Twist or TwistStamped to ros_velocity_command.
void add_velocity_consumer(Vehicle& vehicle);

/// `actuator_freshness`: ros_actuator_command to `teleop_request`.
void add_actuator_freshness(Vehicle& vehicle);
/// `velocity_freshness`: ros_velocity_command to `planner_request`.
void add_velocity_freshness(Vehicle& vehicle, const Chassis& chassis);
/// `radio`: the radio's channels to `radio`, and to `reenable` when it hands the vehicle to ROS.
void add_radio(Vehicle& vehicle);

}  // namespace reins
