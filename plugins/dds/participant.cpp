#include <algorithm>
#include <stdexcept>

#include <dds/ddsrt/log.h>
#include <fmt/format.h>

#include <reins/runtime/plugin/loader.hpp>
#include <reins/runtime/plugin/plugin.hpp>

#include "config.hpp"
#include "dds_link/link.hpp"
#include "peer.hpp"
#include "raw.hpp"

namespace reins::dds::cyclone {
namespace {

using OwnedQos = std::unique_ptr<dds_qos_t, decltype(&dds_delete_qos)>;

/// Passes on a result that is no error; otherwise throws, saying that we cannot do `what`.
dds_return_t check(dds_return_t result, std::string_view what) {
  if (result < 0) {
    throw std::runtime_error(fmt::format("DDS cannot {}: {}", what, dds_strretcode(result)));
  }
  return result;
}

/// Deleting an entity deletes all that is in it, and waits for its listeners.
struct Entity {
  explicit Entity(dds_entity_t made, std::string_view what) : id(check(made, what)) {}
  Entity(const Entity&) = delete;
  Entity& operator=(const Entity&) = delete;
  ~Entity() { dds_delete(id); }

  Guid guid() const {
    dds_guid_t guid{};
    dds_get_guid(id, &guid);
    return std::to_array(guid.v);
  }

  dds_entity_t id;
};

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
  if (endpoint.lifespan > 0s) {
    dds_qset_lifespan(qos.get(), endpoint.lifespan.count());
  }
  if (transient_local) {
    dds_qset_durability(qos.get(), DDS_DURABILITY_TRANSIENT_LOCAL);
    dds_qset_durability_service(qos.get(), 0, DDS_HISTORY_KEEP_LAST, depth, DDS_LENGTH_UNLIMITED,
                                DDS_LENGTH_UNLIMITED, DDS_LENGTH_UNLIMITED);
  }
  return qos;
}

/// Frees `endpoint`, which may be null.
std::optional<Peer> matched_peer(dds_builtintopic_endpoint_t* endpoint, bool writes) {
  if (endpoint == nullptr) {
    return std::nullopt;
  }
  Peer peer = peer_of(*endpoint, writes);
  dds_builtintopic_free_endpoint(endpoint);
  return peer;
}

class CycloneWriter : public Writer {
 public:
  CycloneWriter(dds_entity_t participant, const WireEndpoint& endpoint)
      : raw_(create_raw_topic(participant, endpoint.topic, endpoint.type)),
        topic_(raw_.entity, "create the topic " + endpoint.topic),
        writer_(dds_create_writer(participant, topic_.id, qos_of(endpoint).get(), nullptr),
                "write " + endpoint.topic) {}

  Guid guid() const override { return writer_.guid(); }

  const char* write(std::span<const std::uint8_t> cdr, const std::optional<CallIdentity>& /*call*/) override {
    const dds_return_t result = RawWriter{writer_.id, raw_.type}.write(cdr);
    return result < 0 ? dds_strretcode(result) : nullptr;
  }

  bool is_acknowledged() const override { return dds_wait_for_acks(writer_.id, 0) == DDS_RETCODE_OK; }

  std::vector<Peer> readers() const override {
    std::vector<dds_instance_handle_t> handles(
        std::max(dds_get_matched_subscriptions(writer_.id, nullptr, 0), 1));
    dds_get_matched_subscriptions(writer_.id, handles.data(), handles.size());
    std::vector<Peer> peers;
    for (const dds_instance_handle_t handle : handles) {
      if (auto peer = matched_peer(dds_get_matched_subscription_data(writer_.id, handle), false)) {
        peers.push_back(std::move(*peer));
      }
    }
    return peers;
  }

 private:
  RawTopic raw_;
  Entity topic_;
  Entity writer_;
};

class CycloneReader : public Reader {
 public:
  CycloneReader(dds_entity_t participant, const WireEndpoint& endpoint, OnSample on_sample)
      : on_sample_(std::move(on_sample)),
        topic_(create_raw_topic(participant, endpoint.topic, endpoint.type).entity,
               "create the topic " + endpoint.topic),
        reader_(dds_create_reader(participant, topic_.id, qos_of(endpoint).get(), listener().get()),
                "read " + endpoint.topic) {}

  Guid guid() const override { return reader_.guid(); }

 private:
  std::unique_ptr<dds_listener_t, decltype(&dds_delete_listener)> listener() {
    dds_listener_t* listener = dds_create_listener(&on_sample_);
    dds_lset_data_available(listener, [](dds_entity_t reader, void* on_sample) {
      take_raw(reader, [reader, on_sample](const RawSample& raw) {
        const auto writer = [reader, handle = raw.writer] {
          return matched_peer(dds_get_matched_publication_data(reader, handle), true);
        };
        (*static_cast<const OnSample*>(on_sample))(
            {raw.cdr, raw.writer, ros::WallTime(Duration(std::max<dds_time_t>(raw.sent, 0))), writer});
      });
    });
    return {listener, dds_delete_listener};
  }

  OnSample on_sample_;
  Entity topic_;
  Entity reader_;
};

/// On loopback, Cyclone still hears other machines' multicast once any program has joined the group. The
/// kernel refuses its answers, as it should, and Cyclone would print a line for each.
void print_unless_refused_answer(void* /*unused*/, const dds_log_data_t* line) {
  const std::string_view text(line->message, line->size);
  if (!text.starts_with("ddsi_udp_conn_write") || !text.ends_with("retcode -3\n")) {
    fmt::print(stderr, "Cyclone DDS: {}", text);
  }
}

/// A process has each id once, so a second link takes another. On the wire both are in ROS's domain.
dds_entity_t create_domain(dds_domainid_t& id, const std::string& config) {
  constexpr dds_domainid_t beyond_ros_domains = 1000;
  const std::string whole =
      fmt::format("<Discovery><ExternalDomainId>{}</ExternalDomainId></Discovery>,{}", id, config);
  dds_entity_t domain = 0;
  while ((domain = dds_create_domain(id, whole.c_str())) == DDS_RETCODE_PRECONDITION_NOT_MET) {
    id += beyond_ros_domains;
  }
  return domain;
}

class CycloneParticipant : public Participant {
 public:
  CycloneParticipant(int domain, const std::string& config)
      : domain_id_(domain),
        domain_(create_domain(domain_id_, config),
                fmt::format("join domain {}, for the reason that Cyclone gave above", domain)),
        participant_(dds_create_participant(domain_id_, qos_with_user_data("enclave=/;").get(), nullptr),
                     "create a participant"),
        waitset_(check(dds_create_waitset(participant_.id), "create a waitset")),
        alarm_(check(dds_create_guardcondition(participant_.id), "create a waitset")),
        publications_(watch(DDS_BUILTIN_TOPIC_DCPSPUBLICATION)),
        subscriptions_(watch(DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION)) {
    check(dds_waitset_attach(waitset_, alarm_, 0), "create a waitset");
  }

  Guid guid() const override { return participant_.guid(); }
  /// Cyclone DDS 0.10 can neither read nor write it.
  bool carries_call_identity() const override { return false; }

  std::unique_ptr<Writer> make_writer(const WireEndpoint& endpoint) override {
    return std::make_unique<CycloneWriter>(participant_.id, endpoint);
  }

  std::unique_ptr<Reader> make_reader(const WireEndpoint& endpoint, OnSample on_sample) override {
    return std::make_unique<CycloneReader>(participant_.id, endpoint, std::move(on_sample));
  }

  void wait(Duration limit, const OnFound& on_found, const OnLost& on_lost) override {
    dds_waitset_wait(waitset_, nullptr, 0, limit.count());
    bool was_woken = false;
    dds_take_guardcondition(alarm_, &was_woken);
    for (const dds_entity_t reader : {publications_, subscriptions_}) {
      dds_sample_info_t info{};
      for (void* loan = nullptr; dds_take(reader, &loan, &info, 1, 1) > 0; loan = nullptr) {
        const auto& endpoint = *static_cast<const dds_builtintopic_endpoint_t*>(loan);
        if (info.valid_data && std::to_array(endpoint.participant_key.v) != guid()) {
          on_found(peer_of(endpoint, reader == publications_));
        }
        if (info.instance_state != DDS_IST_ALIVE) {
          on_lost(std::to_array(endpoint.key.v));
        }
        dds_return_loan(reader, &loan, 1);
      }
    }
  }

  void wake() override { dds_set_guardcondition(alarm_, true); }

 private:
  dds_entity_t watch(dds_entity_t builtin_topic) const {
    const dds_entity_t reader =
        check(dds_create_reader(participant_.id, builtin_topic, nullptr, nullptr), "read a built-in topic");
    check(dds_waitset_attach(waitset_, dds_create_readcondition(reader, DDS_ANY_STATE), 0),
          "wait for a built-in topic");
    return reader;
  }

  dds_domainid_t domain_id_;
  Entity domain_;
  Entity participant_;
  dds_entity_t waitset_;
  dds_entity_t alarm_;
  dds_entity_t publications_;
  dds_entity_t subscriptions_;
};

std::unique_ptr<ros::Link> make_cyclone_link(const ros::Node& node, const Settings& settings) {
  const Network network(node, settings);
  if (nodes_are_out_of_reach(network)) {
    static const auto fast_dds = load_plugin("fastdds");
    return fast_dds->make_ros_link(node, settings);
  }
  return make_link(node, network.describe("Cyclone DDS", usual_interfaces(network)) + limit_of(network),
                   [network, domain = node.domain](const ros::Link::OnReport&) {
                     if (network.loopback_only) {
                       dds_set_log_sink(print_unless_refused_answer, nullptr);
                     }
                     return std::make_unique<CycloneParticipant>(domain, config_of(network));
                   });
}

}  // namespace
}  // namespace reins::dds::cyclone

REINS_PLUGIN(.make_ros_link = reins::dds::cyclone::make_cyclone_link);
