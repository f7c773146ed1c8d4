#include "discovery.hpp"

#include <algorithm>
#include <string_view>

#include <reins/runtime/ros/type.hpp>

namespace reins::dds {
namespace {

dds_entity_t watch(const Participant& participant, dds_entity_t builtin_topic, dds_entity_t waitset) {
  const dds_entity_t reader = check(dds_create_reader(participant.entity(), builtin_topic, nullptr, nullptr),
                                    "read a built-in topic");
  check(dds_waitset_attach(waitset, dds_create_readcondition(reader, DDS_ANY_STATE), 0),
        "wait for a built-in topic");
  return reader;
}

bool in_default_partition(const dds_qos_t* qos) {
  std::uint32_t count = 0;
  char** names = nullptr;
  dds_qget_partition(qos, &count, &names);
  bool found = count == 0;
  for (char* name : std::span(names, count)) {
    found = found || std::string_view(name).find_first_not_of('*') == std::string_view::npos;
    dds_free(name);
  }
  dds_free(names);
  return found;
}

bool writes_plain_cdr(const dds_qos_t* qos) {
  std::uint32_t count = 0;
  dds_data_representation_id_t* ids = nullptr;
  dds_qget_data_representation(qos, &count, &ids);
  const bool plain = count == 0 || ids[0] == DDS_DATA_REPRESENTATION_XCDR1;
  dds_free(ids);
  return plain;
}

/// The policies that we leave at their defaults, where the other side's choice rules a match out.
std::string obstacle_in(const dds_qos_t* qos, bool publishes) {
  dds_ownership_kind_t ownership = DDS_OWNERSHIP_SHARED;
  dds_liveliness_kind_t liveliness = DDS_LIVELINESS_AUTOMATIC;
  dds_duration_t lease = DDS_INFINITY;
  dds_duration_t deadline = DDS_INFINITY;
  dds_duration_t latency_budget = 0;
  dds_qget_ownership(qos, &ownership);
  dds_qget_liveliness(qos, &liveliness, &lease);
  dds_qget_deadline(qos, &deadline);
  dds_qget_latency_budget(qos, &latency_budget);
  const std::pair<bool, const char*> obstacles[] = {
      {!in_default_partition(qos), "it is in another partition"},
      {ownership != DDS_OWNERSHIP_SHARED, "its ownership is exclusive"},
      {publishes && !writes_plain_cdr(qos), "it writes XCDR2"},
      {publishes && latency_budget != 0, "it has a latency budget"},
      {!publishes && deadline != DDS_INFINITY, "it asks for a deadline"},
      {!publishes && (liveliness != DDS_LIVELINESS_AUTOMATIC || lease != DDS_INFINITY),
       "it asks for liveliness"}};
  const auto* found = std::ranges::find(obstacles, true, &std::pair<bool, const char*>::first);
  return found == std::end(obstacles) ? "" : found->second;
}

ros::Remote remote_of(const dds_builtintopic_endpoint_t& endpoint, bool publishes) {
  dds_reliability_kind_t reliability = DDS_RELIABILITY_BEST_EFFORT;
  dds_durability_kind_t durability = DDS_DURABILITY_VOLATILE;
  dds_qget_reliability(endpoint.qos, &reliability, nullptr);
  dds_qget_durability(endpoint.qos, &durability);
  constexpr std::size_t guid_prefix_size = 12;
  return {
      .publishes = publishes,
      .endpoint = {.name = endpoint.topic_name + std::string_view("rt").size(),
                   .type = ros::from_dds_name(endpoint.type_name),
                   .qos = {reliability == DDS_RELIABILITY_RELIABLE, durability != DDS_DURABILITY_VOLATILE},
                   .hash = user_data_value(endpoint.qos, "typehash")},
      .who = "DDS participant " + to_hex(std::span(endpoint.participant_key.v).first(guid_prefix_size)),
      .obstacle = obstacle_in(endpoint.qos, publishes)};
}

}  // namespace

Discovery::Discovery(const Participant& participant)
    : own_(participant.guid()),
      waitset_(check(dds_create_waitset(participant.entity()), "create a waitset")),
      publications_(watch(participant, DDS_BUILTIN_TOPIC_DCPSPUBLICATION, waitset_)),
      subscriptions_(watch(participant, DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION, waitset_)) {
  check(dds_waitset_attach(waitset_, waitset_, 0), "create a waitset");  // For wake().
}

void Discovery::wait(Duration limit, const OnFound& on_found, const OnLost& on_lost) const {
  dds_waitset_wait(waitset_, nullptr, 0, limit.count());
  for (const dds_entity_t reader : {publications_, subscriptions_}) {
    dds_sample_info_t info{};
    for (void* loan = nullptr; dds_take(reader, &loan, &info, 1, 1) > 0; loan = nullptr) {
      const auto& endpoint = *static_cast<const dds_builtintopic_endpoint_t*>(loan);
      const std::string id = to_hex(endpoint.key.v);
      if (info.valid_data && !std::ranges::equal(endpoint.participant_key.v, own_.v) &&
          std::string_view(endpoint.topic_name).starts_with("rt/")) {
        on_found(id, remote_of(endpoint, reader == publications_));
      }
      if (info.instance_state != DDS_IST_ALIVE) {
        on_lost(id);
      }
      dds_return_loan(reader, &loan, 1);
    }
  }
}

void Discovery::wake() const { dds_waitset_set_trigger(waitset_, true); }

}  // namespace reins::dds
