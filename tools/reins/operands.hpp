#pragma once

// CONFIG and SCENARIO, as several verbs take them.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <reins/runtime/config/config.hpp>

namespace reins::cli {

/// CONFIG with each KEY=VALUE of --set applied.
std::unique_ptr<Config> load_config(const std::string& name, const std::vector<std::string>& assignments);

/// The file that SCENARIO means: its own path, or a shipped one's name.
std::filesystem::path scenario_file(const std::string& name);

}  // namespace reins::cli
