#pragma once

#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// `arbiter`: decides among the radio, `teleop_request` and `planner_request`, and writes `request`.
void add_arbiter(Vehicle& vehicle);
/// `control_status`: tells the bus who has authority, and what they ask for.
void add_control_status(Vehicle& vehicle, const Chassis& chassis);
/// `gear`: follows the direction that hands ask for, when the vehicle has stopped.
void add_gear(Vehicle& vehicle);

}  // namespace reins
