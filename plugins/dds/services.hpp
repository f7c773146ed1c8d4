#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include <reins/runtime/ros/link.hpp>

#include "participant.hpp"

namespace reins::dds {

/// Services as rmw_cyclonedds does them: a topic each way, with the caller's id in front of the fields.
class Services {
 public:
  /// This must outlive the participant.
  void serve(Participant& participant, const ros::Endpoint& endpoint, const ros::Link::OnCall& on_call,
             const ros::Link::OnReport& report);
  void reply(ros::Link::CallId call, std::span<const std::uint8_t> cdr);

  /// Sends the replies whose callers can hear them by now.
  void send_replies();

 private:
  struct Call {
    RawWriter writer;
    std::string client;               ///< Its `clientid`; empty if it has none.
    std::array<std::uint8_t, 16> id;  ///< Two little-endian integers: the client and its sequence number.
    Bytes reply;                      ///< Empty until there is one.
    std::chrono::steady_clock::time_point send_by;
  };

  ros::Link::CallId remember(Call call);

  int served_ = 0;
  std::mutex mutex_;
  ros::Link::CallId last_call_ = 0;
  std::map<ros::Link::CallId, Call> calls_;
};

}  // namespace reins::dds
