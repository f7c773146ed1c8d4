#include <reins/runtime/actor/vehicle.hpp>
#include <reins/runtime/host/runtime.hpp>

namespace reins {

Settings Vehicle::settings() const { return runtime_.settings(); }

void Vehicle::add(std::string name, Lane lane, ActorFactory factory) {
  runtime_.add_actor(std::move(name), lane, std::move(factory));
}

}  // namespace reins
