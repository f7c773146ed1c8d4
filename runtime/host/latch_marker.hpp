#pragma once

#include <filesystem>
#include <string>

namespace reins {

/// Makes a latch outlive the process. The file is there from start-up and only a clean, unlatched exit
/// removes it, so no way of dying can skip it. It counts only until the machine reboots.
class LatchMarker {
 public:
  /// Takes over the markers of runs named `name` that have ended.
  explicit LatchMarker(const std::string& name);
  LatchMarker(const LatchMarker&) = delete;
  LatchMarker& operator=(const LatchMarker&) = delete;
  ~LatchMarker();

  /// Whether an earlier run ended latched or unclean.
  bool inherited() const { return inherited_; }
  void clear() const;

 private:
  std::filesystem::path path_;
  int file_ = -1;  ///< Locked for as long as this run lives.
  bool inherited_ = false;
};

}  // namespace reins
