// A vehicle of any number of actors, in a ring. Each tells the next a number, 100 times a second.

#include <reins/runtime/actor/vehicle.hpp>
#include <reins/runtime/plugin/plugin.hpp>

namespace reins::bench {
namespace {

class Neighbour : public Actor {
 public:
  Neighbour(Context& context, std::string own, std::string next)
      : Actor(context), own_(std::move(own)), next_(std::move(next)) {
    every(10ms, [this] { tell_(heard_ + 1); });
    show("heard", heard_);
  }

 private:
  std::string own_;
  std::string next_;
  const double& heard_ = latest(Topic<double>{own_});
  Output<double> tell_ = output(Topic<double>{next_});
};

void wire(Vehicle& vehicle) {
  const std::int64_t count = vehicle.settings().integer("actors", required, {2, 1e5}, "how many");
  const auto name = [count](std::int64_t index) { return "actor" + std::to_string(index % count); };
  for (std::int64_t index = 0; index < count; ++index) {
    vehicle.add<Neighbour>(name(index), lanes::command, name(index), name(index + 1));
  }
}

}  // namespace
}  // namespace reins::bench

REINS_PLUGIN(.wire = reins::bench::wire);
