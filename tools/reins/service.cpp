#include "service.hpp"

#include <algorithm>

#include <systemd/sd-daemon.h>

#include <reins/runtime/host/runtime.hpp>

namespace reins::cli {

void tell_service_ready() { sd_notify(0, "READY=1"); }

void feed_service_watchdog(Runtime& runtime) {
  const auto fit = [now = runtime.clock().now()](const Context& actor) {
    return !actor.lane().on_command_path || actor.condition(now) == Condition::ok;
  };
  if (std::ranges::all_of(runtime.actors(), fit)) {
    sd_notify(0, "WATCHDOG=1");
  }
}

void tell_service_stopping() { sd_notify(0, "STOPPING=1"); }

}  // namespace reins::cli
