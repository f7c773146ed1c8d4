#pragma once

#include <string>
#include <vector>

#include <sched.h>

#include <reins/runtime/actor/vehicle.hpp>

namespace reins {

/// What the table `[runtime]` asks of the kernel.
class Scheduling {
 public:
  explicit Scheduling(const Settings& root);

  /// Locks memory and tries the priority, before any thread is made. Returns a warning for each refusal.
  std::vector<std::string> claim() const;

  /// A SCHED_FIFO priority, or 0 for none. A lane outranks those it watches, which may be spinning.
  int priority_of(Lane lane) const;
  int priority_of_links() const { return priority_of(lanes::command); }

 private:
  int highest_priority_;
  bool lock_memory_;
};

/// From now on, waking this thread takes the core from nobody, such as from a stop that it is to log.
void work_in_the_background();

/// Gives this thread a SCHED_FIFO priority for a while. Threads made meanwhile inherit it, a library's too.
class InheritedPriority {
 public:
  /// 0 changes nothing.
  explicit InheritedPriority(int priority);
  InheritedPriority(const InheritedPriority&) = delete;
  InheritedPriority& operator=(const InheritedPriority&) = delete;
  ~InheritedPriority();

  bool granted() const { return granted_; }

 private:
  int old_policy_ = SCHED_OTHER;
  sched_param old_{};
  bool granted_ = false;
};

}  // namespace reins
