#pragma once

#include <string>

#include <reins/runtime/base/json.hpp>

namespace reins {

BOOST_DEFINE_ENUM_CLASS(Severity, debug, info, warning, error)

/// Something that happened, for the log, the trace and the console.
struct Event {
  Time time;
  std::string actor;
  Severity severity = Severity::info;
  std::string name;  ///< Stable, for scenarios and scripts: "stale".
  std::string text;  ///< For people, with the value and the limit.
};
BOOST_DESCRIBE_STRUCT(Event, (), (time, actor, severity, name, text))

}  // namespace reins
