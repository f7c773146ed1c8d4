#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace reins::cli {

/// Notices by polling that files were written, replaced or removed. That works on shared and network folders
/// too, where the kernel tells of no change.
class FileWatch {
 public:
  enum class State { quiet, changing };

  /// Adds files, as they are now.
  void watch(const std::vector<std::filesystem::path>& files) {
    for (const auto& file : files) {
      stamps_.try_emplace(file, stamp_of(file));
    }
  }

  /// Whether any has changed since the last look.
  State look() {
    State state = State::quiet;
    for (auto& [file, stamp] : stamps_) {
      if (const Stamp now = stamp_of(file); now != stamp) {
        stamp = now;
        state = State::changing;
      }
    }
    return state;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
  }

  std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace reins::cli
