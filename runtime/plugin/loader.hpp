#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <reins/runtime/plugin/plugin.hpp>

namespace reins {

/// Loads a shipped plugin by name, or a path relative to `folder`. It stays loaded while the result lives, so
/// keep that longer than anything the plugin made. Throws BadInput if the file is missing, is no plugin, or
/// was built for another ABI version.
std::shared_ptr<const Plugin> load_plugin(const std::string& name, const std::filesystem::path& folder = {});

}  // namespace reins
