#include "operands.hpp"

#include <set>

#include <fmt/format.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/paths.hpp>

namespace reins::cli {

std::unique_ptr<Config> load_config(const std::string& name, const std::vector<std::string>& assignments) {
  auto config = Config::load(name);
  for (const std::string& assignment : assignments) {
    config->set(assignment);
  }
  if (config->root().has("duration_s") && !config->root().has("plugin")) {
    throw BadInput(
        fmt::format("{} is a scenario, which is for `reins sim` or `reins run CONFIG --play`", name));
  }
  return config;
}

std::filesystem::path scenario_file(const std::string& name) {
  if (std::error_code absent;
      name.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(name, absent)) {
    return name;
  }
  std::set<std::string> shipped;
  for (const auto& entry : std::filesystem::directory_iterator(shipped_config_folder() / "scenarios")) {
    if (entry.path().stem() == name) {
      return entry.path();
    }
    shipped.insert(entry.path().stem());
  }
  throw BadInput(
      fmt::format("'{}' is neither a file nor a shipped scenario ({})", name, fmt::join(shipped, ", ")));
}

}  // namespace reins::cli
