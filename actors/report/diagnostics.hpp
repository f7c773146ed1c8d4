#pragma once

#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// `diagnostics`: publishes every actor's Diagnostic, and the actors' health, on /diagnostics.
void add_diagnostics(Vehicle& vehicle);

}  // namespace reins
