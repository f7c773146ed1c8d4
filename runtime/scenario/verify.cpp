#include <cmath>

#include <fmt/format.h>

#include <reins/runtime/scenario/test_drive.hpp>
#include <reins/runtime/scenario/verify.hpp>

namespace reins {
namespace {

constexpr TestDrive::Command cruise{3, 1, 0.1};
constexpr double moving_mps = 0.3;
constexpr double standing_mps = 0.05;
/// Beyond the ramp's own time: for a time-out to run, and for the brakes to follow.
constexpr Duration stopping_margin = 2500ms;

/// Each promise is a function that returns why it was not kept, or nothing.
class Promises {
 public:
  explicit Promises(std::function<std::unique_ptr<Config>()> load) : load_(std::move(load)) {
    const Runtime runtime(load_(), {});
    for (const Parameter& parameter : runtime.config().parameters()) {
      has_simulation_ |= parameter.key == "parts.simulation";
      if (parameter.key == "supervisor.stop_decel_mps2") {
        stop_decel_mps2_ = std::stod(parameter.value);
      } else if (parameter.key == "geometry.max_tire_angle_rad") {
        lock_rad_ = std::stod(parameter.value);
      }
    }
    for (const Context& actor : runtime.actors()) {
      // If a transport hangs, nothing goes out at all, and it is for the vehicle's own time-out to act.
      const bool is_transport = actor.name() == "can" || actor.name() == "ros";
      if (actor.lane().on_command_path && !is_transport) {
        watched_actors_.push_back(actor.name());
      }
    }
  }

  std::vector<Finding> try_all() {
    std::vector<Finding> findings{{"stays still until it is engaged and commanded", stays_still()}};
    findings.push_back({"drives", set_off(*begin())});
    if (findings.back().failure.empty()) {
      findings.push_back({"stops when commands cease", stops(std::nullopt, [](Runtime&, Time) {})});
      findings.push_back({"stops on a latch", stops(cruise, [](Runtime& runtime, Time) {
                            runtime.raise({Cause::operator_stop, "operator stop", "from reins verify"});
                          })});
      for (const std::string& name : watched_actors_) {
        findings.push_back(
            {fmt::format("stops when {} hangs", name),
             stops(cruise, [&](Runtime& runtime, Time until) { runtime.actor(name).inject({until}); })});
      }
      findings.push_back({"sends nothing out of range", stays_in_range()});
    }
    return findings;
  }

 private:
  std::unique_ptr<TestDrive> begin() const {
    auto config = load_();
    if (has_simulation_) {
      config->set("parts.simulation=true");
    }
    return std::make_unique<TestDrive>(std::move(config));
  }

  static double speed_of(const TestDrive& drive) {
    return drive.speeds().empty() ? 0 : drive.speeds().back().speed_mps;
  }

  /// Why the vehicle was not known to stand from `from` on; empty if it was.
  static std::string movement(const TestDrive& drive, Time from) {
    for (const auto& [time, speed_mps] : drive.speeds()) {
      if (time >= from && !(std::abs(speed_mps) <= standing_mps)) {
        return fmt::format("at {:.2f} s its speed was {:.2f} m/s", to_seconds(time), speed_mps);
      }
    }
    return drive.speeds().empty() || drive.speeds().back().time < from ? "it does not tell its speed" : "";
  }

  std::string stays_still() const {
    const auto idle = begin();
    idle->run(8s, std::nullopt);
    if (std::string why = movement(*idle, Time()); !why.empty() || !idle->needs_engaging()) {
      return why;
    }
    const auto commanded = begin();
    commanded->run(8s, cruise);
    for (const std::string& frame : commanded->frames()) {
      if (!idle->frames().contains(frame)) {
        return fmt::format("before it was engaged, commands made it send {}", frame);
      }
    }
    return movement(*commanded, Time());
  }

  static std::string set_off(TestDrive& drive) {
    for (const Time end = drive.now() + 20s; drive.now() < end && speed_of(drive) < moving_mps;) {
      drive.engage();
      drive.run(1s, cruise);
    }
    drive.run(2s, cruise);
    if (speed_of(drive) >= moving_mps) {
      return "";
    }
    return fmt::format("asked for {} m/s, it does {:.2f}{}{}", cruise.speed_mps, speed_of(drive),
                       drive.complaint().empty() ? "" : "; last heard from ", drive.complaint());
  }

  std::string stops(const std::optional<TestDrive::Command>& command,
                    const std::function<void(Runtime&, Time until)>& cause) {
    const auto drive = begin();
    set_off(*drive);
    const Duration allowed = from_seconds(speed_of(*drive) / stop_decel_mps2_) + stopping_margin;
    const Time deadline = drive->now() + allowed;
    const std::string setting = fmt::format("it had from {:.2f} s to stop from {:.2f} m/s",
                                            to_seconds(drive->now()), speed_of(*drive));
    cause(drive->runtime(), deadline);
    drive->run(allowed + 1s, command);
    defects_.insert(drive->defects().begin(), drive->defects().end());
    const std::string why = movement(*drive, deadline);
    return why.empty() ? "" : fmt::format("{}, but {}", setting, why);
  }

  std::string stays_in_range() {
    for (const TestDrive::Command wild :
         {TestDrive::Command{1e6, 1e6, 1e6}, {-1e6, -1e6, -1e6}, {3e38, -3e38, 3e38}}) {
      const auto drive = begin();
      set_off(*drive);
      drive->run(4s, wild);
      defects_.insert(drive->defects().begin(), drive->defects().end());
      // The margin is for a gear ratio that changes with the speed while the wheel is turning.
      if (lock_rad_ && drive->widest_tire_angle_rad() > *lock_rad_ * 1.1) {
        defects_.insert(
            fmt::format("the tires turned to {:.2f} rad, past their lock", drive->widest_tire_angle_rad()));
      }
    }
    return fmt::to_string(fmt::join(defects_, "; "));
  }

  std::function<std::unique_ptr<Config>()> load_;
  bool has_simulation_ = false;
  double stop_decel_mps2_ = 1.5;
  std::optional<double> lock_rad_;
  std::vector<std::string> watched_actors_;
  std::set<std::string> defects_;
};

}  // namespace

std::vector<Finding> verify_vehicle(const std::function<std::unique_ptr<Config>()>& load) {
  return Promises(load).try_all();
}

}  // namespace reins
