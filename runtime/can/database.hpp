#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <reins/runtime/base/time.hpp>
#include <reins/runtime/can/frame.hpp>

namespace reins::can {

/// Where a value lies in a frame, and what it means.
struct Signal {
  std::string name;
  std::string unit;
  double scale = 1;
  double offset = 0;
  std::map<std::int64_t, std::string> labels;

  double read(const Frame& frame) const;
  std::int64_t read_raw(const Frame& frame) const;
  /// Rounds half away from zero and saturates at what the bits and the declared range allow; never wraps.
  /// Throws std::domain_error on NaN.
  void write(Frame& frame, double value) const;
  void write_raw(Frame& frame, std::int64_t raw) const;
};

/// One frame of a database.
struct FrameLayout {
  std::string name;
  Id id;
  std::uint8_t size = 0;
  std::optional<Duration> period;
  std::vector<Signal> signals;

  const Signal* find(std::string_view signal_name) const;
  /// Throws BadInput, with the nearest name, if there is no such signal or it lies outside the frame.
  const Signal& signal(std::string_view signal_name) const;
  /// A frame of this id and size, all zero but for the constants that the database gives.
  Frame blank() const;
};

/// The frames of one bus.
struct Database {
  std::filesystem::path file;
  std::vector<FrameLayout> frames;

  const FrameLayout* find(Id id) const;
  const FrameLayout* find(std::string_view name) const;
  /// Throws BadInput, with the nearest name, if there is no such frame.
  const FrameLayout& frame(std::string_view name) const;
};

/// Folders for a Cantastic file's `@app:` imports, by application.
using AppFolders = std::map<std::string, std::filesystem::path>;

/// Reads a DBC file, or the network named `bus` of a Cantastic YAML file. Throws BadInput.
Database load_database(const std::filesystem::path& file, std::string_view bus, const AppFolders& apps = {});

}  // namespace reins::can
