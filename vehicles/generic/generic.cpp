// A vehicle under Autoware that is made of a CAN database and a TOML file alone.

#include <reins/actors/autoware/by_wire/pacmod_frames.hpp>
#include <reins/actors/autoware/interface.hpp>
#include <reins/runtime/plugin/plugin.hpp>

#include "actors.hpp"

namespace reins::generic {
namespace {

void wire(Vehicle& vehicle) {
  const Settings parts = vehicle.settings().table("parts");
  const Bindings bindings = Bindings::read(vehicle.settings());
  autoware::add_interface(vehicle, bindings.features);
  add_driver(vehicle, bindings);
  const std::string hardware = parts.choice("simulated_hardware", "bindings", {"bindings", "pacmod3"},
                                            "what a simulation answers with");
  if (!parts.flag("simulation", false, "simulated hardware and a car, in place of real ones")) {
    return;
  }
  if (hardware == "pacmod3") {
    autoware::add_simulated_pacmod(vehicle, bindings.features);
  } else {
    add_simulated_hardware(vehicle, bindings);
  }
}

}  // namespace
}  // namespace reins::generic

REINS_PLUGIN(.wire = reins::generic::wire);
