#pragma once

#include <string>
#include <vector>

#include <reins/runtime/actor/topic.hpp>
#include <reins/runtime/base/event.hpp>

namespace reins {

struct DiagnosticValue {
  std::string key;
  std::string value;
  bool operator==(const DiagnosticValue&) const = default;
};
BOOST_DESCRIBE_STRUCT(DiagnosticValue, (), (key, value))

/// One entry of /diagnostics, which stands until another of its name comes. Send it when it changes.
struct Diagnostic {
  std::string name;
  Severity severity = Severity::info;
  std::string message;
  std::vector<DiagnosticValue> values;
  bool operator==(const Diagnostic&) const = default;
};
BOOST_DESCRIBE_STRUCT(Diagnostic, (), (name, severity, message, values))

namespace topics {
inline constexpr Topic<Diagnostic> diagnostic{"diagnostic", Flow::event};
}

}  // namespace reins
