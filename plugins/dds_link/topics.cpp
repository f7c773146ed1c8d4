#include "topics.hpp"

#include <set>

#include <fmt/core.h>

#include <reins/runtime/ros/type.hpp>

namespace reins::dds {
namespace {

constexpr std::size_t max_readers = 16;

}  // namespace

std::string hash_entry(const std::string& hash) {
  return hash.empty() ? "" : fmt::format("typehash={};", hash);
}

void Publisher::follow(Participant& participant, const ros::Graph& graph) {
  if (graph.is_shown(endpoint_, true) == (writer_ != nullptr)) {
    return;
  }
  // Made and destroyed outside the lock, for which `publish` waits.
  auto other = writer_
                   ? nullptr
                   : participant.make_writer({"rt" + endpoint_.name, ros::to_dds_name(endpoint_.type),
                                              endpoint_.qos, hash_entry(endpoint_.hash), endpoint_.lifespan});
  const std::lock_guard lock(mutex_);
  writer_.swap(other);
}

void Publisher::publish(std::span<const std::uint8_t> cdr, const ros::Link::OnReport& report) {
  std::unique_lock lock(mutex_);
  const char* error = writer_ ? writer_->write(cdr, {}) : nullptr;
  lock.unlock();
  const bool was_failing = std::exchange(failing_, error != nullptr);
  if (!was_failing && error != nullptr) {
    report(Severity::warning, "send_failed", endpoint_.name,
           fmt::format("messages on {} are being dropped: {}", endpoint_.name, error));
  }
}

bool Publisher::is_acknowledged() {
  const std::lock_guard lock(mutex_);
  return !writer_ || writer_->is_acknowledged();
}

void Subscriber::follow(Participant& participant, const ros::Graph& graph) {
  std::set<Kind> needed;
  if (graph.is_shown(endpoint_, false)) {
    needed.emplace(endpoint_.type, endpoint_.qos.transient_local);
  }
  for (const ros::Endpoint& theirs : graph.remotes_on(endpoint_.name, true)) {
    if ((endpoint_.type.empty() || endpoint_.type == theirs.type) && needed.size() < max_readers) {
      needed.emplace(theirs.type, endpoint_.qos.transient_local);
      // Not before, since ROS's volatile publishers warn of a transient-local reader.
      if (endpoint_.also_latched && theirs.qos.transient_local) {
        needed.emplace(theirs.type, true);
      }
    }
  }
  std::erase_if(readers_, [&](const auto& entry) { return !needed.contains(entry.first); });
  for (const Kind& kind : needed) {
    if (readers_.contains(kind)) {
      continue;
    }
    auto& reader = readers_[kind];  // It stays empty if it cannot be made, and is not tried again.
    reader = participant.make_reader(
        {.topic = "rt" + endpoint_.name,
         .type = ros::to_dds_name(kind.first),
         .qos = {endpoint_.qos.reliable, kind.second, endpoint_.qos.depth},
         .user_data = hash_entry(endpoint_.hash) + user_data_,
         .tolerates_old = endpoint_.also_latched},
        [this, latched = kind.second](const Sample& sample) {
          if (!endpoint_.also_latched || held_.admits({sample.writer_key, latched ? 1 : 0, sample.sent},
                                                      sample.cdr, std::chrono::system_clock::now())) {
            on_message_(sample.cdr);
          }
        });
  }
}

void Subscriber::list(Roster& roster) const {
  for (const auto& [kind, reader] : readers_) {
    roster.add(reader);
  }
}

}  // namespace reins::dds
