#pragma once

// What passes between the supervisor and whoever operates the vehicle.

#include <functional>
#include <tuple>

#include <reins/actors/messages/diagnostic.hpp>
#include <reins/actors/safety/latch.hpp>
#include <reins/runtime/actor/actor.hpp>

namespace reins {

struct OperatorHandlers {
  std::function<void(const Fault&)> stop;
  std::function<void(const FaultInput&)> set_line;
  std::function<Answer(const Reenable&)> press;
};

/// Takes stops and re-enables from ROS, from the console and from other actors.
void listen_to_operator(Actor& supervisor, const OperatorHandlers& handlers, const Latch& latch);

/// Puts the decision, its reason and what blocks it on /diagnostics whenever they change.
class Announcer {
 public:
  explicit Announcer(Actor& supervisor) : actor_(supervisor) {}
  void announce(Decision decision, const Latch& latch, const std::vector<std::string>& blockers);

 private:
  Actor& actor_;
  Output<Diagnostic> diagnose_ = actor_.output(topics::diagnostic);
  std::optional<std::tuple<Decision, std::uint32_t, std::string, std::vector<std::string>>> said_;
};

}  // namespace reins
