#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <reins/runtime/plugin/plugin.hpp>

namespace reins {

/// Whether `name` is a path, and not a name to look for.
inline bool is_plugin_path(const std::string& name) {
  return name.ends_with(".so") || name.find('/') != std::string::npos;
}

/// The plugins in the folders of REINS_PLUGIN_PATH, then the shipped ones. Of two with one name, the first
/// counts.
std::vector<std::filesystem::path> list_plugins();

/// The file that a configuration's key `plugin` means. Throws BadInput.
std::filesystem::path vehicle_plugin_file(const Settings& root);

/// Loads a shipped plugin, such as a transport. It stays loaded while the result lives, so keep that longer
/// than anything the plugin made. Throws BadInput if it is missing, or is no plugin of this ABI version.
std::shared_ptr<const Plugin> load_plugin(const std::string& name);

/// The same for any plugin, whose file must not change meanwhile.
std::shared_ptr<const Plugin> load_plugin_in_place(const std::filesystem::path& file);

/// A plugin's file as it was at one moment. A build may then rewrite the file under a running vehicle, and
/// each version of it loads as a library of its own.
class PluginCopy {
 public:
  /// Throws BadInput if `file` is not a whole library.
  explicit PluginCopy(std::filesystem::path file);
  PluginCopy(const PluginCopy&) = delete;
  PluginCopy& operator=(const PluginCopy&) = delete;
  ~PluginCopy();

  const std::filesystem::path& original() const { return original_; }
  /// Where this process, its children and a debugger can read it.
  const std::string& path() const { return path_; }

 private:
  std::filesystem::path original_;
  std::string path_;
  int descriptor_ = -1;
};

std::shared_ptr<const Plugin> load_plugin(const std::shared_ptr<const PluginCopy>& copy);

}  // namespace reins
