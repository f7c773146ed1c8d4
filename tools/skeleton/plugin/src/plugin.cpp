// The wiring. Actors are added in the order in which a command passes them.

#include <reins/actors/motion/motion.hpp>
#include <reins/actors/report/diagnostics.hpp>
#include <reins/actors/safety/supervisor.hpp>
#include <reins/actors/simulation/simulation.hpp>
#include <reins/runtime/plugin/plugin.hpp>

#include "parts.hpp"

using namespace reins;

static void wire(Vehicle& vehicle) {
  const Geometry geometry = Geometry::read(vehicle.settings().table("geometry"));
  add_commander(vehicle, geometry);
  add_supervisor(vehicle);
  add_driver(vehicle);
  add_vehicle_motion(vehicle);
  add_odometry(vehicle, geometry);
  add_diagnostics(vehicle);
  if (vehicle.settings().table("parts").flag("simulation", false,
                                             "simulated hardware, in place of the real")) {
    add_simulated_drive(vehicle);
    add_simulator(vehicle, geometry);
  }
}

REINS_PLUGIN(.wire = wire);
