#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <reins/runtime/host/observer.hpp>
#include <reins/runtime/soak/profile.hpp>
#include <reins/runtime/soak/script.hpp>

namespace reins::soak {

/// Checks the promises of docs/safety.md in virtual time. It knows what the scenario does and what is on the
/// wires, and believes nothing that an actor says. Where it cannot be sure that a stop is due, it demands
/// none.
class Monitor : public Observer {
 public:
  /// Throws BadInput.
  Monitor(const Scenario& scenario, Runtime& runtime);

  void saw(Time time, const std::string& bus, const can::Frame& frame) override;
  void saw(Time /*time*/, const SentMessage& /*message*/) override {}
  void saw(const Event& /*event*/) override {}
  void received(Time time, const ReceivedMessage& message) override;

  Findings finish(Time end);

 private:
  static constexpr Time long_ago{-24h};

  /// A stop that must be on the wire.
  struct DueStop {
    Promise promise;
    std::string cause;
    Time since;
    Time by;
    double from_mps = 0;
    bool brakes_unseen = false;  ///< The vehicle drove, and nothing has braked it yet.
    bool took_hold = false;
  };
  struct Source {
    Duration limit;
    Time stale_at = never;
    bool is_stale = false;
  };
  struct Command {
    Time time;
    double speed;
  };
  struct Commands {
    const Commander* commander;
    std::deque<Command> recent;
    Time stale_at = never;
  };

  void watch_sources(Runtime& runtime);
  void advance(Time now);
  void obey(Time time, const Script::Cue& cue);
  void note_conditions(Time time, const std::string& bus, const can::Frame& frame);
  void take_command(Time time, Commands& commands, const ReceivedMessage& message);
  void demand_stop(Time time, Promise promise, std::string cause, Duration bound);
  void end_stop_if_reenabled(Time now);
  void check_brakes(Time now);

  void check_propulsion(Time now, const Propulsion& output, double value);
  void check_stop(Time now, DueStop& stop, std::optional<double> speed_mps, const std::string& seen);
  void check_commands(Time now, std::optional<double> speed_mps, const std::string& seen);
  Duration longest_ramp_to(std::optional<double> speed_mps) const;
  /// The first of `conditions` that has not held since `time`, or null.
  const Condition* lapsed(const std::vector<Condition>& conditions, Time time) const;
  bool drove(Time now) const { return now - propelled_at_ <= 100ms; }
  void exercise(Time now, Promise promise);
  void violate(Time now, Promise promise, std::string text);

  Profile profile_;
  Script script_;
  double decel_mps2_;
  Duration period_;
  Duration reenable_window_;
  std::string fault_topic_;
  std::string reenable_topic_;

  std::map<std::string, Source> sources_;
  std::vector<Commands> commands_;
  std::map<const Condition*, Time> holds_until_;
  bool fault_raised_ = false;
  Time pressed_at_ = long_ago;
  std::optional<DueStop> stop_;
  Time ramp_ends_ = long_ago;
  Time called_at_ = long_ago;

  Time propelled_at_ = long_ago;
  bool propelling_ = false;  ///< By the latest output.
  Time taken_over_at_ = long_ago;
  double setpoint_mps_ = 0;
  Findings findings_;
};

}  // namespace reins::soak
