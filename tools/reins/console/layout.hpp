#pragma once

// The console's answers as text for people. Control characters never get through.

#include <string>

#include <reins/runtime/base/json.hpp>

namespace reins::cli {

/// On one line: "level=ros pose.x_m=1.5".
std::string inline_text(const Json& value);

/// Whole lines: a table for a list of objects, and an outline for an object.
std::string block_text(const Json& value);

/// The answer of `why`.
std::string why_text(const Json& why);

}  // namespace reins::cli
