#pragma once

#include <reins/runtime/config/settings.hpp>

namespace reins::bench {

// Each runs until it is killed.

/// Sends commands to its subjects in turn, and stamps their frames. It prints "listening" and waits for the
/// end of its input; "ready" once all answer; and after `duration_s`, lines of "SUBJECT KIND NUMBER" and
/// "done".
[[noreturn]] void probe(const Settings& plan);

/// One reader that writes the Mini's motor command from its callback: the floor, and the end of the chain.
[[noreturn]] void write_frames(const Settings& plan);
/// One reader that publishes what it reads, from its callback: a link of the chain.
[[noreturn]] void forward(const Settings& plan);
/// A bare timerfd loop that sends a frame at each multiple of 10 ms.
[[noreturn]] void tick(const Settings& plan);

}  // namespace reins::bench
