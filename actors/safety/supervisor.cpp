#include <cmath>
#include <set>

#include <fmt/format.h>

#include <reins/actors/messages/feedback.hpp>
#include <reins/actors/safety/gates.hpp>
#include <reins/actors/safety/latch.hpp>
#include <reins/actors/safety/obstacles.hpp>
#include <reins/actors/safety/operator.hpp>
#include <reins/actors/safety/sources.hpp>
#include <reins/actors/safety/supervisor.hpp>
#include <reins/actors/safety/supervisor_settings.hpp>
#include <reins/actors/safety/swapping.hpp>

namespace reins {
namespace {

constexpr Duration health_limit = 500ms;

bool is_finite(const Demand& demand) {
  bool finite = true;
  const auto check = [&]<class T>(const char*, const T& value) {
    if constexpr (std::is_convertible_v<T, std::optional<double>>) {
      finite &= std::isfinite(std::optional<double>(value).value_or(0));
    }
  };
  std::visit([&](const auto& held) { for_each_member(held, check); }, demand);
  return finite;
}

/// Whether it would keep a vehicle moving after its commander has died.
bool drives_for_ever(const Request& request) {
  const auto* stop = std::get_if<Stop>(&request.demand);
  const bool rests = stop != nullptr ? stop->speed_mps == 0 : std::holds_alternative<Release>(request.demand);
  return request.deadline == never && request.source != Source::person && !rests;
}

/// What a restart must not forget.
struct SupervisorMemory {
  Latch latch;
  std::set<std::string> raised_lines;
  std::optional<double> held_angle_rad;
  double last_known_mps = 0;
  Time braking_blind_from;
  bool leaving = false;
  bool stays_latched = false;  ///< While leaving: whether the next run must start latched.
};

class Supervisor : public Actor {
 public:
  Supervisor(Context& context, SupervisorOptions options)
      : Actor(context),
        options_(std::move(options)),
        config_(settings(), settings("geometry"), options_.stop_decel_mps2) {
    if (!restarted()) {
      latch_ = Latch(config_.decel_mps2, config_.window);
    }
    sources_.add_configured(settings().table("sources"));
    watch_requests();
    watch_vehicle();
    listen_to_operator(*this,
                       {.stop = [this](const Fault& fault) { trip(fault); },
                        .set_line = [this](const FaultInput& input) { set_line(input); },
                        .press = [this](const Reenable& wish) { return press(wish); }},
                       latch_);
    carry_latch(*this, latch_, memory_.raised_lines);
    show("decision", approval_.decision, Shown::in_status);
    show("fault", latch_.fault(), Shown::in_status);
    show("blockers", blockers_, Shown::in_status);
    show("fault_id", approval_.fault_id);
    show("active_limit", clamp_);
    show("sources", sources_.states());
    explain(*this, [this] { return supervisor_obstacle(latch_, blockers_, sources_, clamp_); });
  }

  void start() override {
    if (restarted()) {
      latch_.collapse_ramp();
      trip({Cause::actor_crashed, "supervisor crashed", "it comes back latched"});
      return;
    }
    report(Severity::info, "started",
           fmt::format("{} ({}{}; stop {:.2f} m/s^2)", options_.title,
                       options_.request_timeout
                           ? fmt::format("candidate {:.2f}s ", to_seconds(*options_.request_timeout))
                           : "",
                       sources_.summary().empty() ? "no sources" : sources_.summary(), config_.decel_mps2));
    // Not at once: a fault that waits already, such as an unclean exit, comes before the first approval.
    reissue_.set(now());
  }

 private:
  void watch_requests() {
    if (options_.watch_only) {
      return;
    }
    const std::size_t source = sources_.add({"request", options_.request_name, options_.request_required});
    on(topics::request, [this, source](const Request& request) {
      if (!is_finite(request.demand)) {
        trip({Cause::bad_request, options_.request_name + " not finite", "it holds NaN or infinity"});
        return;
      }
      if (drives_for_ever(request)) {
        trip({Cause::bad_request, options_.request_name + " has no deadline",
              "only a person's may have none"});
        return;
      }
      request_ = request;
      const bool expires = request.deadline != never;
      sources_.feed(source, expires ? request.sampled_at : arrival(),
                    expires ? request.deadline - request.sampled_at : Duration::max());
      issue();
    });
  }

  void watch_vehicle() {
    const std::size_t monitor =
        sources_.add({"health", "health monitor", false, std::max(health_limit, config_.lease)});
    on(topics::health, [this, monitor](const Health& health) {
      health_ = health;
      sources_.feed(monitor, arrival());
    });
    on(topics::fault, [this](const Fault& fault) { trip(fault); });
    on(topics::fault_input, [this](const FaultInput& input) { set_line(input); });
    const auto keep_speed = [this](const Speed& speed) {
      speed_ = speed;
      speed_at_ = arrival();
      if (speed.mps) {
        memory_.last_known_mps = *speed.mps;
        memory_.braking_blind_from = arrival();
      }
    };
    on(topics::speed, keep_speed, Writer::optional);
    on(topics::leaving, [this](const Leaving&) {
      if (std::exchange(memory_.leaving, true)) {
        latch_.collapse_ramp();
      } else {
        memory_.stays_latched = latch_.latched();
        memory_.braking_blind_from = now();
      }
      trip({Cause::leaving, "exit", "the process was asked to end"});
    });
  }

  void set_line(const FaultInput& input) {
    if (!input.raised) {
      if (memory_.raised_lines.erase(input.line) > 0) {
        issue();
      }
    } else if (memory_.raised_lines.insert(input.line).second) {
      trip({Cause::fault_input, "si fault input", input.line + " was raised"});
    }
  }

  void gate_changed() {
    if (!gate_.open() && approval_.decision == Decision::normal && !measured().standstill) {
      trip({Cause::operation_mode, "operation mode", gate_.why_closed()});
    } else {
      issue();
    }
  }

  Answer press(const Reenable& wish) {
    reset_(wish);
    if (!latch_.latched()) {
      return {true, "no stop is latched"};
    }
    pressed_by_ = wish.by;
    latch_.press(arrival());
    issue();
    if (!latch_.latched()) {
      return {true, "re-enabled"};
    }
    const std::string text = fmt::format("not re-enabled: {}. The re-enable waits for {} s",
                                         fmt::join(blockers_, "; "), to_seconds(config_.window));
    report_rarely(Severity::warning, "reenable_blocked", text);
    return {false, text};
  }

  void trip(const Fault& fault) {
    latch(fault);
    issue();
  }

  void latch(const Fault& fault) {
    memory_.stays_latched |=
        memory_.leaving && (fault.cause == Cause::operator_stop || fault.cause == Cause::fault_input);
    const bool same_reason = latch_.latched() && latch_.fault()->reason == fault.reason;
    const double approved =
        options_.watch_only ? std::max(measured().mps.value_or(0), 0.0) : approved_speed_mps();
    const bool begins = latch_.trip(
        fault, ramp_start_mps(approval_.decision == Decision::normal ? approved : 0, measured().mps), now());
    if (fault.cause == Cause::lease_expired) {
      latch_.collapse_ramp();
    }
    if (fault.cause == Cause::bus_down || fault.cause == Cause::actor_crashed) {
      // It blocks a re-enable until the next report on health.
      std::erase_if(health_.troubles, [&](const Trouble& known) { return known.text == fault.reason; });
      health_.troubles.push_back({fault.reason, true});
    }
    if (!measured().mps) {  // It may have been going as fast as it was told.
      memory_.last_known_mps = std::max(std::abs(memory_.last_known_mps), std::abs(approved));
    }
    drop_stuck_throttle(fault.cause);
    if (begins && !memory_.held_angle_rad) {
      memory_.held_angle_rad = tire_angle_.rad;
    }
    if (!same_reason) {
      report(fault.cause == Cause::leaving ? Severity::info : Severity::error, begins ? "latched" : "fault",
             fmt::format("stop {}: {}: {}", latch_.id(), fault.reason, fault.detail));
    }
  }

  /// A person's request has no deadline, so it would outlive the actor that should have taken it back.
  void drop_stuck_throttle(Cause cause) {
    const auto* effort = std::get_if<Effort>(&request_.demand);
    if ((cause == Cause::actor_hung || cause == Cause::actor_crashed) && request_.source == Source::person &&
        effort != nullptr && effort->throttle > 0) {
      request_ = {Stop(), Source::nobody, now()};
    }
  }

  /// Decides, and publishes the approval.
  void issue() {
    if (now() > approval_.lease.deadline) {
      latch({Cause::lease_expired, "a lease expired",
             fmt::format("the supervisor did not run for {:.3f} s",
                         to_seconds(now() - approval_.lease.issued))});
    }
    list_blockers();
    if (blockers_.empty() && latch_.press_pending(now())) {
      report(Severity::info, "reenabled", fmt::format("stop {} was ended by {}", latch_.id(), pressed_by_));
      latch_.clear();
      list_blockers();
    }
    const Decision decision = latch_.latched()    ? Decision::stop
                              : blockers_.empty() ? Decision::normal
                                                  : Decision::hold;
    const Request request = approve(decision);
    approval_ = {request, decision, latch_.id(), config_.decel_mps2, {now(), now() + config_.lease}};
    approve_(approval_);
    reissue_.set(std::min(now() + config_.period, latch_.speed_mps(now()) != 0 ? latch_.ramp_end() : never));
    tell();
  }

  /// While latched, what keeps a re-enable from working; otherwise, what keeps the decision at hold.
  void list_blockers() {
    blockers_.clear();
    sources_.list_missing(blockers_);
    if (!gate_.open() && !(latch_.latched() && measured().standstill)) {
      blockers_.push_back(gate_.why_closed());
    }
    if (!latch_.latched()) {
      return;
    }
    for (const std::string& line : memory_.raised_lines) {
      blockers_.push_back(fmt::format("the fault input {} is raised", line));
    }
    for (const Trouble& trouble : health_.troubles) {
      if (trouble.on_command_path) {
        blockers_.push_back(trouble.text);
      }
    }
    if (config_.reenable_at_standstill && !measured().standstill) {
      blockers_.emplace_back(measured().mps ? "the vehicle is moving" : "the speed is unknown");
    }
    if (memory_.leaving) {
      blockers_.emplace_back("the process is exiting");
    }
  }

  Request approve(Decision decision) {
    clamp_.reset();
    // On exit even a person's hands must go, unless Reins drives nothing for them anyway.
    const bool released = std::holds_alternative<Release>(request_.demand);
    const bool person = request_.source == Source::person && (released || !memory_.leaving);
    if (decision != Decision::normal && (person || std::holds_alternative<Stop>(request_.demand))) {
      latch_.collapse_ramp();
    }
    if (decision != Decision::normal && !person) {
      const auto* asked = std::get_if<Stop>(&request_.demand);
      const Stop stop{latch_.speed_mps(now()),
                      std::max(config_.decel_mps2, asked != nullptr ? asked->decel_mps2 : 0),
                      held_angle_rad()};
      return {stop, Source::nobody, now(), never, approval_.request.id};
    }
    Request request = request_;
    if (request.source != Source::person) {
      limit(request.demand);
    }
    if (auto* stop = std::get_if<Stop>(&request.demand)) {
      stop->decel_mps2 = std::max(stop->decel_mps2, config_.decel_mps2);
      stop->tire_angle_rad = stop->tire_angle_rad ? stop->tire_angle_rad : memory_.held_angle_rad;
      memory_.held_angle_rad = stop->tire_angle_rad;
    } else {
      const auto* motion = std::get_if<Motion>(&request.demand);
      memory_.held_angle_rad = motion != nullptr ? std::optional(motion->tire_angle_rad) : std::nullopt;
    }
    return request;
  }

  void limit(Demand& demand) {
    // Driving resumes from where the vehicle is, not from what was last asked.
    const auto* last = std::get_if<Motion>(&approval_.request.demand);
    const Motion before =
        last != nullptr ? *last : Motion{measured().mps.value_or(0), 0, held_angle_rad().value_or(0)};
    const Duration elapsed = last != nullptr ? now() - approval_.lease.issued : 0s;
    const Limited limited = apply_limits(config_.limits, demand, before, elapsed, measured().mps);
    demand = limited.demand;
    clamp_ = limited.clamp;
    if (clamp_) {
      report_rarely(Severity::info, "limited",
                    fmt::format("the limit {} = {} turned {:.3f} into {:.3f}", clamp_->limit, clamp_->setting,
                                clamp_->wanted, clamp_->given));
    }
  }

  void tell() {
    if (const Movement movement = movement_of(measured(), approval_.request.demand, options_.swap_releases);
        movement != std::exchange(said_movement_, movement)) {
      movement_(movement);
    }
    if (memory_.leaving) {
      stop_status_({memory_.stays_latched, at_rest() || approval_.request.source == Source::person});
    }
    announcer_.announce(approval_.decision, latch_, blockers_);
  }

  /// With its speed unknown, the vehicle must have had the time to stop from the last that was known.
  bool at_rest() const {
    const bool had_time = to_seconds(now() - memory_.braking_blind_from) * config_.decel_mps2 >=
                          std::abs(memory_.last_known_mps);
    return latch_.speed_mps(now()) == 0 && (measured().mps ? measured().standstill : had_time);
  }

  Speed measured() const { return now() - speed_at_ <= config_.speed_timeout ? speed_ : Speed(); }
  std::optional<double> held_angle_rad() const {
    return memory_.held_angle_rad ? memory_.held_angle_rad : tire_angle_.rad;
  }

  double approved_speed_mps() const {
    const auto* motion = std::get_if<Motion>(&approval_.request.demand);
    return motion != nullptr ? motion->speed_mps : 0;
  }

  SupervisorOptions options_;
  SupervisorSettings config_;
  SupervisorMemory& memory_ = kept<SupervisorMemory>();
  Latch& latch_ = memory_.latch;
  Sources sources_{*this, [this](const Fault& fault) { trip(fault); }, [this] { issue(); }};
  OperationModeGate gate_{*this, settings().table("gates"), [this] { gate_changed(); }};
  Timer reissue_ = timer([this] { issue(); });

  Output<Approval> approve_ = output(topics::approval);
  Output<Reenable> reset_ = output(topics::reset);
  Output<StopStatus> stop_status_ = output(topics::stop_status);
  Output<Movement> movement_ = output(topics::movement);
  Announcer announcer_{*this};

  const TireAngle& tire_angle_ = latest(topics::tire_angle, {}, Writer::optional);
  Request request_;
  Speed speed_;
  Time speed_at_;
  Health health_;

  Approval approval_;
  std::optional<Clamp> clamp_;
  std::vector<std::string> blockers_;
  std::string pressed_by_;
  std::optional<Movement> said_movement_;
};

}  // namespace

void add_supervisor(Vehicle& vehicle, SupervisorOptions options) {
  vehicle.add<Supervisor>("supervisor", lanes::safety, std::move(options));
}

}  // namespace reins
