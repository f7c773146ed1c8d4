#pragma once

#include <memory>
#include <string>

#include <reins/runtime/plugin/plugin.hpp>

namespace reins {

/// Whether `name` is a path, and not the name of a shipped plugin.
inline bool is_plugin_path(const std::string& name) {
  return name.ends_with(".so") || name.find('/') != std::string::npos;
}

/// Loads a shipped plugin by name, or any by its path. It stays loaded while the result lives, so
/// keep that longer than anything the plugin made. Throws BadInput if the file is missing, is no plugin, or
/// was built for another ABI version.
std::shared_ptr<const Plugin> load_plugin(const std::string& name);

}  // namespace reins
