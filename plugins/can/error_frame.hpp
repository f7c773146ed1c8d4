#pragma once

#include <string>

#include <linux/can.h>

namespace reins::can {

/// What a controller's error frame says, in words.
std::string describe_error_frame(const canfd_frame& frame);

}  // namespace reins::can
