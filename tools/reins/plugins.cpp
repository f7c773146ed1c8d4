#include <set>

#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/text.hpp>
#include <reins/runtime/plugin/loader.hpp>

#include "verbs.hpp"

namespace reins::cli {
namespace {

std::string_view kind_of(const Plugin& plugin) {
  return plugin.make_can_links != nullptr  ? "CAN links"
         : plugin.make_ros_link != nullptr ? "ROS link"
                                           : "actors";
}

int print_plugins() {
  std::set<std::string> seen;
  for (const std::filesystem::path& file : list_plugins()) {
    std::string_view kind = "unusable";
    std::string note = seen.insert(file.stem()).second ? "" : " (hidden by the one above)";
    try {
      kind = kind_of(*load_plugin_in_place(file));
    } catch (const BadInput& error) {
      note += fmt::format(": {}", error.what());
    }
    fmt::print("{}\n",
               printable(fmt::format("{:<16} {:<10} {}{}", file.stem().string(), kind, file.string(), note)));
  }
  return success;
}

}  // namespace

void add_plugins(CLI::App& app) {
  on_run(*app.add_subcommand("plugins", "List the plugins in REINS_PLUGIN_PATH, and the shipped ones"),
         print_plugins);
}

}  // namespace reins::cli
