#pragma once

// What a run tells systemd. With no service manager, these do nothing.

namespace reins {
class Runtime;
}

namespace reins::cli {

void tell_service_ready();
/// Unless an actor on the command path is hung or dead, which only a new process cures.
void feed_service_watchdog(Runtime& runtime);
void tell_service_stopping();

}  // namespace reins::cli
