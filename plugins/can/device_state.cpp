#include "device_state.hpp"

#include <cerrno>

#include <fmt/core.h>

#include "worker.hpp"

namespace reins::can {

void DeviceState::set(bool up, const std::string& why) {
  if (up_ != up || why_ != why) {
    up_ = up;
    why_ = why;
    listener_->state_changed(up, why);
  }
}

bool DeviceState::count_send(int error) noexcept {
  if (error == 0) {
    ++sent_;
  } else if (error != ENOTCONN && error != ENETDOWN && error != ENXIO) {  // Those show as the link's state.
    error_ = error;
    ++dropped_;
  }
  return error == 0;
}

std::optional<std::string> DeviceState::review_sends() {
  const std::size_t dropped = dropped_.exchange(0);
  const std::size_t sent = sent_.exchange(0);
  if (sent > 0) {
    stuck_.reset();
  }
  if (dropped == 0) {
    return stuck_;
  }
  const int error = error_;
  const bool full = error == ENOBUFS || error == EAGAIN;
  const std::string why = full              ? "the send queue is full"
                          : error == EINVAL ? "the interface refused a frame, as one without CAN FD does"
                                            : error_text(error);
  listener_->report(Severity::warning, full ? "queue_full" : "send_failed",
                    fmt::format("dropped {} of {} frames: {}", dropped, dropped + sent, why));
  if (sent == 0) {
    stuck_ = why;
  }
  return stuck_;
}

}  // namespace reins::can
