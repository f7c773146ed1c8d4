#include <fmt/core.h>

#include <reins/actors/autoware/parts.hpp>
#include <reins/actors/messages/diagnostic.hpp>
#include <reins/runtime/actor/obstacle.hpp>
#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/ros/msg/autoware_vehicle_msgs.hpp>

namespace reins::autoware {
namespace {

using autoware_vehicle_msgs::ControlModeCommand;

constexpr bool drives_steering(Mode mode) { return mode == Mode::autonomous || mode == Mode::steer_only; }
constexpr bool drives_speed(Mode mode) { return mode == Mode::autonomous || mode == Mode::velocity_only; }
constexpr bool drives(Mode mode) { return drives_steering(mode) || drives_speed(mode); }

class ControlMode : public Actor {
 public:
  ControlMode(Context& context, bool has_partial_modes, Topic<Request> topic, const Request& when_disengaged)
      : Actor(context),
        has_partial_modes_(has_partial_modes),
        when_disengaged_(when_disengaged),
        request_(output(topic)) {
    const RosTopic service = ros_topic(*this, settings(), "service", "/control/control_mode_request",
                                       qos::standard, "where Autoware asks for a mode");
    serve<ControlModeCommand>(*this, service, [this](const ControlModeCommand::Request& call) {
      const bool known = call.mode <= ControlModeCommand::Request::manual;
      return ControlModeCommand::Response{
          (known ? ask_for(static_cast<Mode>(call.mode))
                 : refuse(fmt::format("mode {}", call.mode), "it is not one that can be asked for"))
              .ok};
    });
    on_command("mode", "ask for a control mode: autonomous, steer_only, velocity_only or manual",
               [this](const Words& words) { return ask_by_name(words); });
    show("mode", reported_, Shown::in_status);
    show("reason", reason_, Shown::in_status);
    show("asked", memory_.asked);
    explain(*this, [this] { return explanation(); });
  }

  void start() override { announce(); }

 private:
  struct Memory {
    Mode asked = Mode::manual;
    Mode in_force = Mode::manual;  ///< It follows `asked` once the vehicle has.
    std::uint32_t id = 0;
    std::string why_disengaged;
  };

  Answer ask_by_name(const Words& words) {
    for (const Mode mode : {Mode::autonomous, Mode::steer_only, Mode::velocity_only, Mode::manual}) {
      if (words == Words{name_of(mode)}) {
        return ask_for(mode);
      }
    }
    return {false, "usage: mode autonomous|steer_only|velocity_only|manual"};
  }

  Answer ask_for(Mode mode) {
    if (mode == Mode::no_command) {
      return {};
    }
    if (drives(mode) && mode != Mode::autonomous && !has_partial_modes_) {
      missing_feature_("partial_modes");
      return refuse(name_of(mode), "this vehicle cannot engage its steering and its speed apart");
    }
    if (const std::string why = drives(mode) ? obstacle() : ""; !why.empty()) {
      return refuse(name_of(mode), why);
    }
    change_to(mode);
    return {true, fmt::format("{} is accepted", name_of(mode))};
  }

  Answer refuse(std::string_view what, std::string_view why) {
    const std::string text = fmt::format("{} is refused: {}", what, why);
    report(Severity::warning, "refused", text);
    return {false, text};
  }

  /// What keeps the vehicle from engaging now; empty if nothing does.
  std::string obstacle() const {
    if (stopped(approval_, now())) {
      return "a stop is latched, which only a re-enable ends";
    }
    if (!status_.obstacle.empty()) {
      return status_.obstacle;
    }
    if (at_rest(speed_.mps)) {
      return "";
    }
    // Either would brake at once, under the hands of whoever is driving.
    if (approval_.decision == Decision::hold) {
      return "the vehicle is moving, and the supervisor holds";
    }
    return has_command() ? "" : "the vehicle is moving, and Autoware sends no commands";
  }

  std::optional<Obstacle> explanation() const {
    if (memory_.asked == Mode::autonomous) {
      return {};
    }
    if (!drives(memory_.asked) && !status_.obstacle.empty()) {
      return Obstacle{"not_ready", status_.obstacle, "then ask for the mode autonomous"};
    }
    const bool overridden = memory_.asked == Mode::disengaged;
    return Obstacle{overridden ? "override" : "mode",
                    overridden ? "disengaged: " + memory_.why_disengaged
                               : fmt::format("the control mode is {}", name_of(memory_.asked)),
                    fmt::format("{}engage in Autoware, or `reins ctl mode autonomous`",
                                overridden ? "let go of the pedals and the wheel, then " : ""),
                    drives(memory_.asked) ? Effect::limits : Effect::blocks};
  }

  bool has_command() const { return command_.source == Source::software && now() <= command_.deadline; }

  void change_to(Mode mode) {
    memory_.asked = mode;
    memory_.in_force = drives(mode) ? memory_.in_force : mode;
    ++memory_.id;
    announce();
  }

  void announce() {
    engagement_({drives_steering(memory_.asked), drives_speed(memory_.asked), memory_.id});
    if (!drives(memory_.asked)) {
      request_({when_disengaged_.demand, when_disengaged_.source, now()});
    } else {
      request_(has_command() ? command_ : Request{Stop(), Source::software, now(), now() + timeout_});
    }
    tell();
  }

  void pass_on() {
    if (drives(memory_.asked)) {
      request_(command_);
    }
  }

  void follow_vehicle() {
    if (status_.id == memory_.id && drives(memory_.asked)) {
      if (status_.progress == Progress::engaged) {
        memory_.in_force = memory_.asked;
      } else if (status_.progress == Progress::ended) {
        memory_.why_disengaged = status_.why_ended;
        report(Severity::warning, "disengaged", "disengaged: " + status_.why_ended);
        change_to(Mode::disengaged);
      }
    }
    tell();
  }

  void tell() {
    const Mode mode = stopped(approval_, now()) || !status_.working ? Mode::not_ready : memory_.in_force;
    const std::string reason = mode == Mode::not_ready    ? obstacle()
                               : mode == Mode::disengaged ? memory_.why_disengaged
                                                          : "";
    if (mode == reported_ && reason == reason_) {
      return;
    }
    reason_ = reason;
    const std::string text = fmt::format("{}{}{}", name_of(mode), reason.empty() ? "" : ": ", reason);
    if (mode != std::exchange(reported_, mode)) {
      mode_(mode);
      report(Severity::info, "mode", "the control mode is " + text);
    }
    diagnostic_({"control_mode", reason.empty() ? Severity::info : Severity::warning, text});
  }

  bool has_partial_modes_;
  Request when_disengaged_;
  Duration timeout_ = command_timeout(*this);

  const Request& command_ = latest(topics::autoware_request, [this] { pass_on(); });
  const EngagementStatus& status_ = latest(topics::engagement_status, [this] { follow_vehicle(); });
  const Approval& approval_ = latest(topics::approval, [this] { tell(); });
  const Speed& speed_ = latest(topics::speed);
  Output<Request> request_;
  Output<Engagement> engagement_ = output(topics::engagement);
  Output<Mode> mode_ = output(topics::control_mode);
  Output<Diagnostic> diagnostic_ = output(topics::diagnostic);
  Output<std::string> missing_feature_ = output(topics::missing_feature);

  Memory& memory_ = kept<Memory>();
  Mode reported_ = Mode::no_command;
  std::string reason_;
};

}  // namespace

void add_control_mode(Vehicle& vehicle, const Features& features, Topic<Request> topic,
                      const Request& when_disengaged) {
  vehicle.add<ControlMode>("control_mode", lanes::command, features.partial_modes, topic, when_disengaged);
}

}  // namespace reins::autoware
