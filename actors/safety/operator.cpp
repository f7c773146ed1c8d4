#include <fmt/format.h>

#include <reins/actors/safety/operator.hpp>
#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins {

void listen_to_operator(Actor& supervisor, const OperatorHandlers& handlers, const Latch& latch) {
  const auto topic = [&](std::string_view key, std::string_view name, std::string_view help) {
    return ros_topic(supervisor, supervisor.settings(), key, name, qos::standard, help);
  };
  const RosTopic fault = topic("fault_topic", "/control/safety_island/fault", "true latches a stop");
  const auto on_level = [handlers, line = fault.name](const std_msgs::Bool& level) {
    handlers.set_line({line, level.data});
  };
  const auto on_unreadable = [handlers](const std::string& why) {
    handlers.stop({Cause::fault_input, "unreadable fault input", why});
  };
  subscribe<std_msgs::Bool>(supervisor, fault, on_level, {Keep::all, on_unreadable});

  const RosTopic reenable = topic("reenable_topic", "/control/safety_island/reenable", "true ends a stop");
  if (reenable.name == fault.name) {
    supervisor.settings().refuse("reenable_topic", "must differ from fault_topic");
  }
  const auto on_reenable = [handlers, by = reenable.name](const std_msgs::Bool& pressed) {
    if (pressed.data) {
      handlers.press({by});
    }
  };
  subscribe<std_msgs::Bool>(supervisor, reenable, on_reenable, {Keep::recent});
  supervisor.on(topics::reenable, handlers.press);

  supervisor.on_command("stop", "latch a stop", [handlers, &latch](const Actor::Words&) {
    handlers.stop({Cause::operator_stop, "operator stop", "from the console"});
    return Answer{true, fmt::format("stop {} is latched; `reenable` ends it", latch.id())};
  });
  supervisor.on_command("reenable", "end a latched stop",
                        [handlers](const Actor::Words&) { return handlers.press({"the console"}); });
}

void Announcer::announce(Decision decision, const Latch& latch, const std::vector<std::string>& blockers) {
  const std::optional<Fault>& fault = latch.fault();
  const std::string reason = fault ? fault->reason : "";
  auto said = std::tuple(decision, latch.id(), reason, blockers);
  if (said_ == said) {
    return;
  }
  said_ = std::move(said);
  const std::string blocked = fmt::to_string(fmt::join(blockers, "; "));
  const std::vector<DiagnosticValue> values{{"decision", name_of(decision)},
                                            {"fault_id", std::to_string(fault ? latch.id() : 0)},
                                            {"reason", reason},
                                            {"blockers", blocked}};
  if (fault) {
    diagnose_({"supervisor", Severity::error, "stopped: " + reason + ": " + fault->detail, values});
  } else if (decision == Decision::hold) {
    diagnose_({"supervisor", Severity::warning, "holding: " + blocked, values});
    actor_.report_rarely(Severity::info, "hold", "holding: " + blocked);
  } else {
    diagnose_({"supervisor", Severity::info, "normal", values});
  }
}

}  // namespace reins
