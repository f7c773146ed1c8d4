#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include <reins/runtime/can/database.hpp>

namespace reins::can {

inline constexpr std::size_t max_dbc_bytes = 16 << 20;

/// The frames of a DBC file's text. Throws BadInput, naming `file` and the line.
Database parse_dbc(std::string_view text, const std::filesystem::path& file);

}  // namespace reins::can
