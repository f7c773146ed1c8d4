#pragma once

// A simulated vehicle, and simulated components that speak only CAN to the rest of Reins.

#include <optional>

#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// What a motor does to the vehicle: it holds a speed, or else pushes and brakes.
struct Traction {
  std::optional<double> setpoint_mps;
  double drive_mps2 = 0;
  double brake_mps2 = 0;
};
BOOST_DESCRIBE_STRUCT(Traction, (), (setpoint_mps, drive_mps2, brake_mps2))

/// What sensors can feel, after each step.
struct Wheels {
  double speed_mps = 0;
  double distance_m = 0;  ///< Signed.
  double driven_m = 0;    ///< In either direction.
};
BOOST_DESCRIBE_STRUCT(Wheels, (), (speed_mps, distance_m, driven_m))

namespace topics {
inline constexpr Topic<Traction> simulated_traction{"simulated_traction"};
inline constexpr Topic<double> simulated_tire_angle{"simulated_tire_angle"};
inline constexpr Topic<Wheels> simulated_wheels{"simulated_wheels"};
}  // namespace topics

/// `simulator`: the vehicle, in the built-in world or an external one. It knows no component.
void add_simulator(Vehicle& vehicle, const Geometry& geometry);
/// `simulated_motor`, `simulated_steering`: the inverses of the drivers `motor` and `steering`.
void add_simulated_vesc(Vehicle& vehicle, const Chassis& chassis);
void add_simulated_servo(Vehicle& vehicle, const Chassis& chassis);
/// `simulated_radio`: an operator who hands the vehicle to ROS.
void add_simulated_radio(Vehicle& vehicle);

}  // namespace reins
