#pragma once

#include <stop_token>

#include <reins/runtime/plugin/loader.hpp>

#include "session.hpp"

namespace reins::cli {

/// Has `reins check` load and wire the plugin first, and throws SwapRefused if that crashes or hangs. An
/// error that the check survives is left for this process to find and word.
void try_in_child(const SwapSource& source, const PluginCopy& plugin, const std::stop_token& stop);

}  // namespace reins::cli
