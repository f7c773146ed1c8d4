#pragma once

#include <string>
#include <vector>

#include <reins/runtime/actor/actor.hpp>

namespace reins {

/// Lets software drive only in the Autoware operation modes that `operation_modes` lists, if it lists any.
class OperationModeGate {
 public:
  OperationModeGate(Actor& actor, const Settings& gates, Actor::Action on_change);
  OperationModeGate(const OperationModeGate&) = delete;
  OperationModeGate& operator=(const OperationModeGate&) = delete;

  bool open() const;
  std::string why_closed() const;

 private:
  std::vector<std::string> allowed_;
  std::string& mode_;
};

}  // namespace reins
