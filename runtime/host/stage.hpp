#pragma once

#include <mutex>

#include <reins/runtime/host/clock.hpp>
#include <reins/runtime/host/journal.hpp>

namespace reins {

class Runtime;

/// What lasts for a whole run, while each swap puts a new runtime in the place of the last. Whatever outlives
/// a swap keeps the stage, never a runtime or a part of one.
class Stage {
 public:
  /// No swap happens while this lives.
  class Held {
   public:
    explicit Held(Stage& stage) : lock_(stage.mutex_), runtime_(*stage.runtime_) {}
    Runtime& operator*() const { return runtime_; }
    Runtime* operator->() const { return &runtime_; }

   private:
    std::lock_guard<std::recursive_mutex> lock_;
    Runtime& runtime_;
  };

  Stage(Runtime& first, Timing timing, Observer* observer)
      : clock(timing), journal(timing, observer), runtime_(&first) {}

  /// The present runtime, for any thread but an actor's.
  Held hold() { return Held(*this); }

  Clock clock;
  Journal journal;

 private:
  friend class Runtime;
  std::recursive_mutex mutex_;
  Runtime* runtime_;
};

}  // namespace reins
