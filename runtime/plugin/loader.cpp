#include <algorithm>
#include <vector>

#include <boost/dll/shared_library.hpp>
#include <fmt/format.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/paths.hpp>
#include <reins/runtime/plugin/loader.hpp>

namespace reins {
namespace {

std::filesystem::path locate_plugin(const std::string& name) {
  if (is_plugin_path(name)) {
    if (!std::filesystem::is_regular_file(name)) {
      throw BadInput(fmt::format("there is no plugin file {}", name));
    }
    return std::filesystem::absolute(name);
  }
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(shipped_plugins_folder())) {
    if (entry.path().filename() == name + ".so") {
      return entry.path();
    }
    found.push_back(entry.path().stem());
  }
  std::sort(found.begin(), found.end());
  throw BadInput(fmt::format("there is no plugin '{}' in {}, which has: {}", name,
                             shipped_plugins_folder().string(), fmt::join(found, ", ")));
}

}  // namespace

std::shared_ptr<const Plugin> load_plugin(const std::string& name) {
  const std::string file = locate_plugin(name);
  auto library = std::make_shared<boost::dll::shared_library>();
  try {
    library->load(file, boost::dll::load_mode::rtld_now);
  } catch (const boost::dll::fs::system_error& error) {
    throw BadInput(fmt::format("{} is not a plugin that can be loaded: {}", file, error.what()));
  }
  if (!library->has("reins_plugin")) {
    throw BadInput(fmt::format("{} is a library, but not a Reins plugin: it lacks REINS_PLUGIN(...)", file));
  }
  const Plugin& plugin = library->get<const Plugin>("reins_plugin");
  if (plugin.abi != abi_version) {
    throw BadInput(fmt::format("{} was built for ABI version {}, and this Reins has version {}: rebuild it",
                               file, plugin.abi, abi_version));
  }
  return {library, &plugin};
}

}  // namespace reins
