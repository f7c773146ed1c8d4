#include <reins/actors/safety/swapping.hpp>

namespace reins {
namespace {

bool moves(const Release&) { return false; }
bool moves(const Stop& stop) { return stop.speed_mps != 0; }
bool moves(const Motion& motion) { return motion.speed_mps != 0 || motion.accel_mps2 > 0; }
bool moves(const Effort& effort) { return effort.throttle > 0; }

struct CarriedLatch {
  std::optional<Fault> fault;
  std::uint32_t id = 0;
  std::vector<std::string> raised_lines;
};
BOOST_DESCRIBE_STRUCT(CarriedLatch, (), (fault, id, raised_lines))

}  // namespace

Movement movement_of(const Speed& measured, const Demand& approved, bool swap_releases) {
  if (!measured.standstill) {
    return measured.mps ? Movement::moving : Movement::unknown;
  }
  if (swap_releases && !std::holds_alternative<Release>(approved)) {
    return Movement::engaged;
  }
  const bool asked = std::visit([](const auto& demand) { return moves(demand); }, approved);
  return asked ? Movement::asked_to_move : Movement::standstill;
}

void carry_latch(Actor& supervisor, Latch& latch, std::set<std::string>& raised_lines) {
  const auto save = [&] {
    return CarriedLatch{latch.fault(), latch.id(), {raised_lines.begin(), raised_lines.end()}};
  };
  const auto load = [&](CarriedLatch before) {
    latch.go_on_from(std::move(before.fault), before.id);
    raised_lines.insert(before.raised_lines.begin(), before.raised_lines.end());
  };
  carry<CarriedLatch>(supervisor, "latch", save, load);
}

}  // namespace reins
