#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace reins::fuzz {

// Each target defines these two.
/// Good inputs to start from.
std::vector<std::string> seeds();
/// It may throw BadInput. Any other exception is a finding.
void take(std::string_view input);

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// A file in the current folder.
std::filesystem::path saved(const std::string& name, std::string_view bytes);

}  // namespace reins::fuzz
