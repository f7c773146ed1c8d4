#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <reins/runtime/host/scheduling.hpp>

namespace reins {
namespace {

bool lock_all_memory() {
  // Under a finite limit the lock could succeed now and make an allocation fail on the road. A limit of 0
  // lets it succeed only with CAP_IPC_LOCK, which has none.
  rlimit limit{};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  limit.rlim_cur = limit.rlim_max == RLIM_INFINITY ? RLIM_INFINITY : 0;
  setrlimit(RLIMIT_MEMLOCK, &limit);
  // Later pages are locked once touched, or each thread's stack would take 8 MiB.
  return mlockall(MCL_CURRENT) == 0 && mlockall(MCL_FUTURE | MCL_ONFAULT) == 0;
}

}  // namespace

Scheduling::Scheduling(const Settings& root)
    : highest_priority_(static_cast<int>(root.table("runtime").integer(
          "realtime_priority", 0, {0, 99}, "the command path's highest SCHED_FIFO priority; 0 for none"))),
      lock_memory_(
          root.table("runtime").flag("lock_memory", false, "keep the process from being paged out")) {
  if (highest_priority_ == 1 || highest_priority_ == 2) {
    root.table("runtime").refuse("realtime_priority",
                                 "must be 0 or at least 3: the two below it are used too");
  }
}

std::vector<std::string> Scheduling::claim() const {
  std::vector<std::string> warnings;
  if (lock_memory_ && !lock_all_memory()) {
    warnings.emplace_back(
        "runtime.lock_memory is not permitted, so memory is not locked: it needs `ulimit -l unlimited`, "
        "systemd's LimitMEMLOCK=infinity or CAP_IPC_LOCK");
  }
  if (highest_priority_ > 0 && !InheritedPriority(highest_priority_).granted()) {
    warnings.push_back(
        fmt::format("runtime.realtime_priority is not permitted, so scheduling is normal: it needs "
                    "`ulimit -r {0}`, systemd's LimitRTPRIO={0} or CAP_SYS_NICE",
                    highest_priority_));
  }
  return warnings;
}

int Scheduling::priority_of(Lane lane) const {
  // All or none: a limit that let only the lower priorities through would turn their order round.
  if (!lane.on_command_path || !InheritedPriority(highest_priority_).granted()) {
    return 0;
  }
  if (lane.name == "can" || lane.name == "ros" || lane.name == "health") {
    return highest_priority_;
  }
  return highest_priority_ - (lane.name == lanes::safety.name ? 1 : 2);
}

void work_in_the_background() {
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
}

InheritedPriority::InheritedPriority(int priority) {
  const sched_param wanted{.sched_priority = priority};
  granted_ = priority > 0 && pthread_getschedparam(pthread_self(), &old_policy_, &old_) == 0 &&
             pthread_setschedparam(pthread_self(), SCHED_FIFO, &wanted) == 0;
}

InheritedPriority::~InheritedPriority() {
  if (granted_) {
    pthread_setschedparam(pthread_self(), old_policy_, &old_);
  }
}

}  // namespace reins
