#pragma once

#include <filesystem>
#include <string_view>

#include <reins/runtime/can/database.hpp>

namespace reins::can {

/// The frames of one network in a Cantastic YAML file, emitted and received alike. Throws BadInput.
Database read_cantastic(const std::filesystem::path& file, std::string_view network, const AppFolders& apps);

}  // namespace reins::can
