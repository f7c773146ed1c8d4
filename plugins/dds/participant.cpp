#include "participant.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <fmt/format.h>

#include <reins/runtime/ros/msg/rmw_dds_common.hpp>
#include <reins/runtime/ros/type.hpp>

namespace reins::dds {
namespace {

using OwnedQos = std::unique_ptr<dds_qos_t, decltype(&dds_delete_qos)>;

OwnedQos qos_with_user_data(const std::string& user_data) {
  OwnedQos qos(dds_create_qos(), dds_delete_qos);
  dds_qset_userdata(qos.get(), user_data.data(), user_data.size());
  return qos;
}

OwnedQos qos_of(const WireEndpoint& endpoint) {
  const auto [reliable, transient_local, depth] = endpoint.qos;
  OwnedQos qos = qos_with_user_data(endpoint.user_data);
  // With no blocking time, a write that would wait for a slow reader fails instead.
  dds_qset_reliability(qos.get(), reliable ? DDS_RELIABILITY_RELIABLE : DDS_RELIABILITY_BEST_EFFORT, 0);
  dds_qset_history(qos.get(), DDS_HISTORY_KEEP_LAST, depth);
  dds_qset_writer_data_lifecycle(qos.get(), false);
  dds_qset_ignorelocal(qos.get(), DDS_IGNORELOCAL_PARTICIPANT);
  if (transient_local) {
    dds_qset_durability(qos.get(), DDS_DURABILITY_TRANSIENT_LOCAL);
    dds_qset_durability_service(qos.get(), 0, DDS_HISTORY_KEEP_LAST, depth, DDS_LENGTH_UNLIMITED,
                                DDS_LENGTH_UNLIMITED, DDS_LENGTH_UNLIMITED);
  }
  return qos;
}

RawTopic topic_of(dds_entity_t participant, const WireEndpoint& endpoint) {
  const RawTopic topic = create_raw_topic(participant, endpoint.topic, endpoint.type);
  check(topic.entity, "create the topic " + endpoint.topic);
  return topic;
}

template <class Gid>
void copy_guid(dds_entity_t entity, Gid& gid) {
  dds_guid_t guid{};
  check(dds_get_guid(entity, &guid), "get a GUID");
  std::ranges::copy(guid.v, gid.data.begin());
}

template <class Info>
Bytes entities_info(const ros::Node& node, dds_entity_t participant, const std::vector<dds_entity_t>& readers,
                    const std::vector<dds_entity_t>& writers) {
  Info info;
  copy_guid(participant, info.gid);
  auto& entities = info.node_entities_info_seq.emplace_back();
  entities.node_namespace = node.name_space;
  entities.node_name = node.name;
  for (const dds_entity_t reader : readers) {
    copy_guid(reader, entities.reader_gid_seq.emplace_back());
  }
  for (const dds_entity_t writer : writers) {
    copy_guid(writer, entities.writer_gid_seq.emplace_back());
  }
  return ros::encode(info);
}

}  // namespace

dds_return_t check(dds_return_t result, std::string_view what) {
  if (result < 0) {
    throw std::runtime_error(fmt::format("DDS cannot {}: {}", what, dds_strretcode(result)));
  }
  return result;
}

std::string user_data_value(const dds_qos_t* qos, std::string_view key) {
  void* data = nullptr;
  std::size_t size = 0;
  if (!dds_qget_userdata(qos, &data, &size) || data == nullptr) {
    return {};
  }
  const std::string text = ";" + std::string(static_cast<const char*>(data), size);
  dds_free(data);
  const std::string prefix = fmt::format(";{}=", key);
  const std::size_t found = text.find(prefix);
  if (found == std::string::npos) {
    return {};
  }
  const std::size_t start = found + prefix.size();
  return text.substr(start, text.find(';', start) - start);
}

Participant::Domain::Domain(int ros_domain, const std::string& config) : id(ros_domain) {
  // A process has each id once, so a second link takes another. On the wire both are in ROS's domain.
  constexpr dds_domainid_t beyond_ros_domains = 1000;
  const std::string whole =
      fmt::format("<Discovery><ExternalDomainId>{}</ExternalDomainId></Discovery>,{}", ros_domain, config);
  while ((entity = dds_create_domain(id, whole.c_str())) == DDS_RETCODE_PRECONDITION_NOT_MET) {
    id += beyond_ros_domains;
  }
  check(entity, fmt::format("join domain {}, for the reason that Cyclone gave above", ros_domain));
}

Participant::Participant(ros::Node node, const std::string& config)
    : node_(std::move(node)),
      domain_(node_.domain, config),
      participant_(check(dds_create_participant(domain_.id, qos_with_user_data("enclave=/;").get(), nullptr),
                         "create a participant")) {
  check(dds_get_guid(participant_, &guid_), "get a GUID");
  // The Gid's size depends on the distribution, and the wrong one can crash the nodes that read it.
  if (!node_.distro.empty()) {
    const ros::Type& type = ros::type_of<rmw_dds_common::ParticipantEntitiesInfo>();
    announcer_ = create_writer({"ros_discovery_info",
                                type.dds_name,
                                {.transient_local = true, .depth = 1},
                                node_.distro == "humble" ? "" : fmt::format("typehash={};", type.hash)});
  }
}

RawWriter Participant::create_writer(const WireEndpoint& endpoint) const {
  const RawTopic topic = topic_of(participant_, endpoint);
  return {check(dds_create_writer(participant_, topic.entity, qos_of(endpoint).get(), nullptr),
                "write " + endpoint.topic),
          topic.type};
}

RawWriter Participant::add_writer(const WireEndpoint& endpoint) {
  const RawWriter writer = create_writer(endpoint);
  writers_.push_back(writer.entity);
  return writer;
}

void Participant::add_reader(const WireEndpoint& endpoint, OnSample on_sample) {
  const RawTopic topic = topic_of(participant_, endpoint);
  const std::unique_ptr<dds_listener_t, decltype(&dds_delete_listener)> listener(
      dds_create_listener(&listeners_.emplace_back(std::move(on_sample))), dds_delete_listener);
  dds_lset_data_available(listener.get(), [](dds_entity_t reader, void* callback) {
    take_raw(reader, *static_cast<const OnSample*>(callback));
  });
  readers_.push_back(
      check(dds_create_reader(participant_, topic.entity, qos_of(endpoint).get(), listener.get()),
            "read " + endpoint.topic));
}

void Participant::announce() {
  if (announcer_.entity == 0) {
    return;
  }
  const auto encode = node_.distro == "humble"
                          ? entities_info<rmw_dds_common::humble::ParticipantEntitiesInfo>
                          : entities_info<rmw_dds_common::ParticipantEntitiesInfo>;
  check(announcer_.write(encode(node_, participant_, readers_, writers_)), "announce the node");
}

}  // namespace reins::dds
