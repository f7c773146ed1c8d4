#pragma once

#include <algorithm>
#include <utility>

#include <reins/runtime/actor/lease.hpp>

namespace reins {

/// An output that turns into its fallback when its lease runs out.
template <class Content>
class Leased {
 public:
  /// False, and ignored, if the lease was issued before the last expiry: a driver that wakes from a hang must
  /// not bring back an approval from before the stop.
  bool write(Content content, Content fallback, Lease lease) {
    if (lease.deadline != never && lease.issued <= expired_at_) {
      return false;
    }
    content_ = std::move(content);
    fallback_ = std::move(fallback);
    deadline_ = lease.deadline;
    expired_ = false;
    return true;
  }

  /// True at the one call at which the lease is found to have run out.
  bool expire(Time now) {
    if (now < expiry()) {
      return false;
    }
    expired_ = true;
    expired_at_ = now;
    return true;
  }

  /// Ends the lease, and takes no other.
  void revoke() {
    expired_ = leased();
    expired_at_ = never;
  }

  Time expiry() const { return expired_ ? never : just_after(deadline_); }
  bool leased() const { return deadline_ != never; }
  bool expired() const { return expired_; }
  const Content& current() const { return expired_ ? fallback_ : content_; }
  const Content& fallback() const { return fallback_; }

 private:
  Content content_{};
  Content fallback_{};
  Time deadline_ = never;
  Time expired_at_ = Time::min();
  bool expired_ = false;
};

}  // namespace reins
