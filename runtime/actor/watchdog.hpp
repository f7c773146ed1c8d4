#pragma once

#include <string>

#include <reins/runtime/actor/actor.hpp>

namespace reins {

BOOST_DEFINE_ENUM_CLASS(Freshness, waiting, silent, fresh, stale)

/// Notices when samples cease, and reports each edge once: "silent" if none came within the first limit,
/// "stale" and "fresh". It is not fresh until the first sample. `reins ctl sources` lists it.
class Watchdog {
 public:
  /// `subject` names the samples in events, as in "no new SUBJECT for 0.30 s".
  Watchdog(Actor& actor, std::string subject, Duration limit, Actor::Action on_expiry);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  /// Counts the input being handled as a sample. False if it waited so long that it is stale already.
  bool feed();

  bool fresh() const { return state_ == Freshness::fresh; }
  const Freshness& state() const { return state_; }
  Duration limit() const { return limit_; }
  /// When the last sample arrived; before the first, when the watch began.
  Time last() const { return last_; }

 private:
  void expire();
  void show_as_source();

  Actor& actor_;
  std::string subject_;
  Duration limit_;
  Actor::Action on_expiry_;
  Timer timer_;
  Time last_;
  Duration longest_gap_{};
  Freshness state_ = Freshness::waiting;
};

/// Calls `on_pulse` about once a `period` for as long as the actor named `other` handles its inputs.
/// Throws BadInput at the end of wiring if there is no such actor, citing `origin`.
void watch_actor(Actor& actor, const std::string& other, Duration period, const std::string& origin,
                 Actor::Action on_pulse);

}  // namespace reins
