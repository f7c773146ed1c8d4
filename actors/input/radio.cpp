#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include <reins/actors/input/input.hpp>
#include <reins/actors/input/shaping.hpp>
#include <reins/actors/messages/authority.hpp>
#include <reins/actors/messages/frames.hpp>
#include <reins/runtime/actor/watchdog.hpp>

namespace reins {
namespace {

constexpr double braking_stick = -0.05;

bool is_at(double pulse_us, double position_us) { return std::abs(pulse_us - position_us) <= 100; }

/// None for a pulse that no stick can make.
std::optional<double> stick_of(double pulse_us) {
  if (pulse_us < 800 || pulse_us > 2200) {
    return std::nullopt;
  }
  return (std::clamp(pulse_us, 1000.0, 2000.0) - 1500) / 500;
}

class RadioControl : public Actor {
 public:
  explicit RadioControl(Context& context) : Actor(context) {
    for (std::size_t half = 0; half < 2; ++half) {
      const CanFrame frame = frame_on_bus(*this, fmt::format("radio_control_channels{}", half));
      for (std::size_t index = 4 * half; index < 4 * half + 4; ++index) {
        signals_[index] = &frame.signal(fmt::format("channel{}", index + 1));
      }
      watchdogs_[half].emplace(*this, frame.layout().name, timeout_, [this] { publish(); });
      frame.on_receive([this, half](const can::Frame& received) { take(half, received); });
    }
    show("pulses_us", pulses_us_);
  }

  void start() override { radio_(last_); }

 private:
  std::size_t channel(std::string_view key, int number) {
    const auto index =
        static_cast<std::size_t>(settings().integer(key, number, {1, 8}, "counted from 1") - 1);
    if (const std::string_view other = std::exchange(uses_[index], key); !other.empty()) {
      settings().refuse(key, fmt::format("channel {} is the {} too", index + 1, other));
    }
    return index;
  }

  static bool fresh(const std::optional<Watchdog>& watchdog) { return watchdog && watchdog->fresh(); }

  void take(std::size_t half, const can::Frame& frame) {
    if (auto& watchdog = watchdogs_[half]; !watchdog || !watchdog->feed()) {
      return;
    }
    for (std::size_t index = 4 * half; index < 4 * half + 4; ++index) {
      pulses_us_[index] = signals_[index]->read(frame);
    }
    steering_ = stick_of(pulses_us_[steering_channel_]).value_or(steering_);
    move_throttle(stick_of(pulses_us_[throttle_channel_]));
    publish();
  }

  void move_throttle(std::optional<double> stick) {
    if (stick) {
      throttle_ = *stick;
      throttle_at_ = arrival();
    } else if (curve_.shape(throttle_) > 0 && arrival() - throttle_at_ > throttle_hold_) {
      throttle_ = -1;
      report(Severity::error, "throttle_lost",
             fmt::format("no valid throttle pulse for {:g} s, so it brakes", to_seconds(throttle_hold_)));
    }
  }

  void publish() {
    const double level = pulses_us_[level_channel_];
    const Direction direction =
        is_at(pulses_us_[direction_channel_], 2000) ? Direction::backward : Direction::forward;
    const Radio radio{
        .fresh = std::ranges::all_of(watchdogs_, fresh),
        .level_valid = is_at(level, 1000) || is_at(level, 1500) || is_at(level, 2000),
        .level = is_at(level, 2000)   ? Level::ros
                 : is_at(level, 1500) ? Level::radio
                                      : Level::manual,
        .commander = is_at(pulses_us_[commander_channel_], 2000) ? Commander::autonomous : Commander::teleop,
        .effort = curve_.effort(throttle_, steering_, direction),
        .braking = throttle_ < braking_stick};
    const Radio before = std::exchange(last_, radio);
    if (radio != before) {
      radio_(radio);
    }
    if (before.fresh && radio.fresh && before.level == Level::radio && radio.level == Level::ros) {
      reenable_({"the radio"});
    }
  }

  Duration timeout_ =
      settings().duration("timeout_s", 100ms, {0.02, 10}, "older frames make the vehicle not ready");
  Duration throttle_hold_ =
      settings().duration("throttle_hold_s", 2s, {0, 60}, "an open throttle with no valid pulse then brakes");
  std::array<std::string_view, 8> uses_;
  InputCurve curve_ = InputCurve::read(settings());
  std::size_t steering_channel_ = channel("steering_channel", 1);
  std::size_t throttle_channel_ = channel("throttle_channel", 2);
  std::size_t commander_channel_ = channel("commander_channel", 5);
  std::size_t level_channel_ = channel("level_channel", 6);
  std::size_t direction_channel_ = channel("direction_channel", 7);
  std::array<const can::Signal*, 8> signals_{};
  std::array<std::optional<Watchdog>, 2> watchdogs_;
  Output<Radio> radio_ = output(topics::radio);
  Output<Reenable> reenable_ = output(topics::reenable);

  std::array<double, 8> pulses_us_{};
  double steering_ = 0;
  double throttle_ = 0;
  Time throttle_at_;
  Radio last_;
};

}  // namespace

void add_radio(Vehicle& vehicle) { vehicle.add<RadioControl>("radio", lanes::command); }

}  // namespace reins
