#include <array>

#include <reins/actors/authority/arbitration.hpp>
#include <reins/actors/authority/authority.hpp>
#include <reins/actors/messages/frames.hpp>

namespace reins {
namespace {

class GearSelector : public Actor {
 public:
  explicit GearSelector(Context& context) : Actor(context) { show("gear", gear_, Shown::in_status); }

  void start() override { publish(); }

 private:
  void select() {
    const Gear next = next_gear(gear_, request_.demand, speed_, readiness_.ready);
    if (next != std::exchange(gear_, next)) {
      report(Severity::info, "gear", std::string("the gear is ") + name_of(gear_));
      publish();
    }
  }

  void publish() {
    constexpr std::array codes{3, 0, 1, 2};  // In the order of Gear.
    can::Frame status = frame_.blank();
    selected_.write_raw(status, codes[static_cast<std::size_t>(gear_)]);
    slot_.write(status);
    output_(gear_);
  }

  const Request& request_ = latest(topics::request, [this] { select(); });
  const Speed& speed_ = latest(topics::speed, [this] { select(); });
  const Readiness& readiness_ = latest(topics::readiness, [this] { select(); });
  Output<Gear> output_ = output(topics::gear);
  CanFrame frame_ = frame_on_bus(*this, "gear_status");
  const can::Signal& selected_ = frame_.signal("selected_gear");
  CanSlot slot_{frame_};
  Gear gear_ = Gear::parking;
};

}  // namespace

void add_gear(Vehicle& vehicle) { vehicle.add<GearSelector>("gear", lanes::command); }

}  // namespace reins
