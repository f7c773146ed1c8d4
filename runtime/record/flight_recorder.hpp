#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <reins/runtime/host/runtime.hpp>

namespace reins::record {

/// The recording that was asked for, and in real time the black box. Each has its own queue and thread, so a
/// stuck disk under one spares the other. Make it on the thread that wires the runtime, and before that.
class FlightRecorder {
 public:
  FlightRecorder(Timing timing, std::optional<std::filesystem::path> file);
  ~FlightRecorder();

  /// `options` with the recorders listening, beside the observer that it has.
  RuntimeOptions listening(RuntimeOptions options);
  /// Just before the runtime starts. An earlier recording in the file is renamed. Throws BadInput.
  void start(Runtime& runtime);
  /// Reports losses and new black boxes as events. Call it now and then.
  void tell(Runtime& runtime);
  /// Closes the files. Returns whether no record was lost.
  bool finish(Runtime& runtime);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reins::record
