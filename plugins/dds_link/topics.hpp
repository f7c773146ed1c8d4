#pragma once

#include <map>
#include <mutex>

#include <reins/runtime/ros/graph.hpp>

#include "participant.hpp"

namespace reins::dds {

/// "typehash=...;", or nothing for an empty hash.
std::string hash_entry(const std::string& hash);

/// One of the node's publishers. Its writer exists while the graph is to show it.
class Publisher {
 public:
  explicit Publisher(ros::Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  void follow(Participant& participant, const ros::Graph& graph);
  void list(Roster& roster) const { roster.add(writer_); }
  /// On any one thread.
  void publish(std::span<const std::uint8_t> cdr, const ros::Link::OnReport& report);
  bool is_acknowledged();

  const std::string& topic() const { return endpoint_.name; }

 private:
  ros::Endpoint endpoint_;
  bool failing_ = false;
  std::mutex mutex_;
  std::unique_ptr<Writer> writer_;
};

/// One of the node's subscriptions. A DDS reader has one type and one durability, so this has a reader for
/// each that is needed now.
class Subscriber {
 public:
  Subscriber(ros::Endpoint endpoint, std::string user_data, ros::Link::OnMessage on_message)
      : endpoint_(std::move(endpoint)),
        user_data_(std::move(user_data)),
        on_message_(std::move(on_message)) {}

  void follow(Participant& participant, const ros::Graph& graph);
  void list(Roster& roster) const;

  const std::string& topic() const { return endpoint_.name; }

 private:
  /// A type, and whether it is read transient local.
  using Kind = std::pair<std::string, bool>;

  ros::Endpoint endpoint_;
  std::string user_data_;
  ros::Link::OnMessage on_message_;
  ros::HeldMessages held_{endpoint_.flag_at, std::chrono::system_clock::now()};
  std::map<Kind, std::unique_ptr<Reader>> readers_;
};

}  // namespace reins::dds
