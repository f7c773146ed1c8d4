#pragma once

#include <functional>
#include <string>
#include <vector>

#include <reins/runtime/host/observer.hpp>
#include <reins/runtime/scenario/scenario.hpp>

namespace reins {

class Runtime;
class Vehicle;

struct Verdict {
  std::size_t expectations = 0;
  std::vector<std::string> failures;
};

struct SimulationOptions {
  Observer* observer = nullptr;
  Severity log_level = Severity::info;
  /// Instead of the plugin that the configuration names.
  std::function<void(Vehicle&)> wire;
  /// Called at the scenario's end, while the runtime still stands.
  std::function<void(Runtime&)> at_end;
};

/// Runs a scenario in virtual time, on in-memory CAN and ROS. Throws BadInput.
Verdict simulate(Scenario& scenario, const SimulationOptions& options = {});

}  // namespace reins
