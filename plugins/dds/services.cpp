#include "services.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include <reins/runtime/ros/type.hpp>

namespace reins::dds {
namespace {

constexpr std::size_t cdr_header_size = 4;
constexpr std::size_t call_id_size = 16;
/// A client may be heard before its reader of replies is discovered. A reply waits this long for it.
constexpr Duration reader_patience = 5s;

std::string client_id(dds_builtintopic_endpoint_t* endpoint) {
  if (endpoint == nullptr) {
    return {};
  }
  std::string id = user_data_value(endpoint->qos, "clientid");
  dds_builtintopic_free_endpoint(endpoint);
  return id;
}

bool can_hear(dds_entity_t writer, const std::string& client) {
  std::vector<dds_instance_handle_t> readers(std::max(dds_get_matched_subscriptions(writer, nullptr, 0), 1));
  dds_get_matched_subscriptions(writer, readers.data(), readers.size());
  return std::ranges::any_of(readers, [&](dds_instance_handle_t reader) {
    return reader != 0 &&
           (client.empty() || client_id(dds_get_matched_subscription_data(writer, reader)) == client);
  });
}

/// Turns a call's id from big-endian to little-endian, or back, if that is what the body's header asks for.
void order_as(std::span<const std::uint8_t> cdr, std::span<std::uint8_t> id) {
  if (cdr[1] == 0) {
    std::ranges::reverse(id.first(sizeof(std::uint64_t)));
    std::ranges::reverse(id.last(sizeof(std::uint64_t)));
  }
}

}  // namespace

void Services::serve(Participant& participant, const ros::Endpoint& endpoint,
                     const ros::Link::OnCall& on_call, const ros::Link::OnReport& report) {
  // Clients wait until they have matched a reader and a writer with the same id.
  const std::string id = fmt::format("serviceid={:x}.{:x};", fmt::join(participant.guid().v, "."), ++served_);
  const auto half = [&](const std::string& topic, const char* suffix) {
    const ros::Type* shipped = endpoint.hash.empty() ? nullptr : ros::find_type(endpoint.type + suffix);
    return WireEndpoint{topic, ros::to_dds_name(endpoint.type + suffix), endpoint.qos,
                        shipped != nullptr ? fmt::format("{}typehash={};", id, shipped->hash) : id};
  };
  const RawWriter writer = participant.add_writer(half("rr" + endpoint.name + "Reply", "_Response"));
  participant.add_reader(half("rq" + endpoint.name + "Request", "_Request"), [=, this](const Sample& sample) {
    const auto cdr = sample.cdr;
    if (cdr.size() <= cdr_header_size + call_id_size) {
      report(Severity::warning, "bad_call", endpoint.name,
             fmt::format("a call of {} has no caller's id: only clients on rmw_cyclonedds can be served",
                         endpoint.name));
      return;
    }
    Call call{writer, client_id(dds_get_matched_publication_data(sample.reader, sample.writer))};
    std::ranges::copy(cdr.subspan(cdr_header_size, call_id_size), call.id.begin());
    order_as(cdr, call.id);
    Bytes request(cdr.begin(), cdr.end());
    request.erase(request.begin() + cdr_header_size, request.begin() + cdr_header_size + call_id_size);
    on_call(remember(std::move(call)), request);
  });
}

ros::Link::CallId Services::remember(Call call) {
  const std::lock_guard lock(mutex_);
  if (calls_.size() == ros::max_open_calls) {
    calls_.erase(calls_.begin());
  }
  calls_.emplace(++last_call_, std::move(call));
  return last_call_;
}

void Services::reply(ros::Link::CallId call, std::span<const std::uint8_t> cdr) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = calls_.find(call);
    if (found == calls_.end() || cdr.size() < cdr_header_size) {
      return;
    }
    Bytes& reply = found->second.reply;
    reply.assign(cdr.begin(), cdr.end());
    reply.insert(reply.begin() + cdr_header_size, found->second.id.begin(), found->second.id.end());
    order_as(cdr, std::span(reply).subspan(cdr_header_size, call_id_size));
    found->second.send_by = std::chrono::steady_clock::now() + reader_patience;
  }
  send_replies();
}

void Services::send_replies() {
  const std::lock_guard lock(mutex_);
  std::erase_if(calls_, [](const auto& entry) {
    const Call& call = entry.second;
    const bool due = !call.reply.empty() && (can_hear(call.writer.entity, call.client) ||
                                             std::chrono::steady_clock::now() > call.send_by);
    if (due) {
      call.writer.write(call.reply);
    }
    return due;
  });
}

}  // namespace reins::dds
