#include <cmath>

#include <reins/actors/simulation/body.hpp>
#include <reins/actors/simulation/worlds.hpp>
#include <reins/runtime/actor/swap.hpp>

namespace reins {
namespace {

class Simulator : public Actor {
 public:
  Simulator(Context& context, const Geometry& geometry)
      : Actor(context), wheelbase_m_(geometry.wheelbase_m), world_(make_world(*this, geometry)) {
    every(20ms, [this] { step(); });
    show("driven_m", wheels_.driven_m, Shown::in_status);
    show("speed_mps", wheels_.speed_mps);
  }

  void start() override { output_(wheels_); }

 private:
  void step() {
    const double dt_s = to_seconds(now() - std::exchange(stepped_at_, now()));
    const double moved_m = body_.step(traction_, world_->advance(dt_s), dt_s);
    world_->drive(body_.commanded_mps, body_.commanded_mps * std::tan(tire_angle_rad_) / wheelbase_m_);
    wheels_ = {body_.measured_mps, wheels_.distance_m + moved_m, wheels_.driven_m + std::abs(moved_m)};
    output_(wheels_);
  }

  double wheelbase_m_;
  std::unique_ptr<World> world_;
  SimulatedBody body_{settings().number("rolling_mps2", 2, {0, 100}, "how fast it slows when it coasts"),
                      settings().number("top_speed_mps", 3, {0.1, 100}, "at full duty")};
  const Traction& traction_ = latest(topics::simulated_traction);
  const double& tire_angle_rad_ = latest(topics::simulated_tire_angle);
  Output<Wheels> output_ = output(topics::simulated_wheels);
  Wheels& wheels_ = carried<Wheels>(*this, "wheels");
  Time stepped_at_ = now();
};

}  // namespace

void add_simulator(Vehicle& vehicle, const Geometry& geometry) {
  vehicle.add<Simulator>("simulator", lanes::simulation, geometry);
}

}  // namespace reins
