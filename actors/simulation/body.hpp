#pragma once

#include <reins/actors/simulation/simulation.hpp>

namespace reins {

/// Turns traction into the speed that a world is asked for, and the world's answer into a measured speed.
struct SimulatedBody {
  double rolling_mps2 = 2;
  double top_speed_mps = 3;
  double commanded_mps = 0;
  double measured_mps = 0;

  /// `moved_m` is how far the wheels went in the last `dt_s`; none if the world does not say.
  /// Returns the distance that sensors feel.
  double step(const Traction& traction, std::optional<double> moved_m, double dt_s);
};

}  // namespace reins
