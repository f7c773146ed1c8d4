#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace reins {

/// An environment variable; none if it is unset or empty.
std::optional<std::string> environment(const char* name);

/// Where the shipped plugins and configurations are, found from where the runtime library lies.
std::filesystem::path shipped_plugins_folder();
std::filesystem::path shipped_config_folder();

/// This user's private folder for sockets and markers, created if need be.
std::filesystem::path runtime_folder();

}  // namespace reins
