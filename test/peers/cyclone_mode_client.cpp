// cyclone_mode_client MODE
//
// Calls /control/control_mode_request on loopback as rmw_cyclonedds would, with Cyclone's own serialiser. It
// prints "SECONDS success" or "SECONDS refused", or gives up after a minute.

#include <cstddef>
#include <cstdint>
#include <string>

#include <dds/dds.h>
#include <unistd.h>

#include "peer.hpp"

namespace {

struct Request {
  std::uint64_t client;
  std::uint64_t sequence;
  std::uint64_t stamp;
  std::uint8_t mode;
};

struct Reply {
  std::uint64_t client;
  std::uint64_t sequence;
  std::uint8_t success;
};

// What Cyclone's IDL compiler would make of them.
constexpr std::uint32_t eight_bytes = std::uint32_t{DDS_OP_ADR} | DDS_OP_TYPE_8BY;
constexpr std::uint32_t one_byte = std::uint32_t{DDS_OP_ADR} | DDS_OP_TYPE_1BY;
constexpr std::uint32_t request_ops[]{eight_bytes, 0,        eight_bytes, 8,         eight_bytes,
                                      16,          one_byte, 24,          DDS_OP_RTS};
constexpr std::uint32_t reply_ops[]{eight_bytes, 0, eight_bytes, 8, one_byte, 16, DDS_OP_RTS};
const dds_topic_descriptor_t request_type{sizeof(Request),
                                          alignof(Request),
                                          DDS_TOPIC_FIXED_SIZE,
                                          0,
                                          "autoware_vehicle_msgs::srv::dds_::ControlModeCommand_Request_",
                                          nullptr,
                                          5,
                                          request_ops,
                                          ""};
const dds_topic_descriptor_t reply_type{sizeof(Reply),
                                        alignof(Reply),
                                        DDS_TOPIC_FIXED_SIZE,
                                        0,
                                        "autoware_vehicle_msgs::srv::dds_::ControlModeCommand_Response_",
                                        nullptr,
                                        4,
                                        reply_ops,
                                        ""};

constexpr const char* loopback =
    "<General><Interfaces><NetworkInterface address='127.0.0.1'/></Interfaces>"
    "<AllowMulticast>false</AllowMulticast></General>"
    "<Discovery><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>32</"
    "MaxAutoParticipantIndex>"
    "<Peers><Peer address='127.0.0.1'/></Peers></Discovery>";

}  // namespace

int main(int argc, char** argv) {
  const dds_entity_t domain = argc == 2 ? dds_create_domain(0, loopback) : -1;
  if (domain < 0) {
    peer::say("cannot start (the usage is at the top of the source)");
    return 2;
  }
  const Request request{static_cast<std::uint64_t>(getpid()), 1, 0,
                        static_cast<std::uint8_t>(argv[1][0] - '0')};
  const std::string user_data = "clientid=" + std::to_string(request.client) + ";";
  dds_qos_t* qos = dds_create_qos();
  dds_qset_reliability(qos, DDS_RELIABILITY_RELIABLE, DDS_SECS(1));
  dds_qset_userdata(qos, user_data.data(), user_data.size());
  const dds_entity_t node = dds_create_participant(0, nullptr, nullptr);
  const dds_entity_t reader = dds_create_reader(
      node, dds_create_topic(node, &reply_type, "rr/control/control_mode_requestReply", nullptr, nullptr),
      qos, nullptr);
  const dds_entity_t writer = dds_create_writer(
      node, dds_create_topic(node, &request_type, "rq/control/control_mode_requestRequest", nullptr, nullptr),
      qos, nullptr);
  dds_delete_qos(qos);

  bool asked = false;
  bool answered = false;
  for (const double end_s = peer::now_s() + 60; !answered && peer::now_s() < end_s;
       dds_sleepfor(DDS_MSECS(5))) {
    if (!asked && dds_get_matched_subscriptions(writer, nullptr, 0) > 0 &&
        dds_get_matched_publications(reader, nullptr, 0) > 0) {
      asked = dds_write(writer, &request) == DDS_RETCODE_OK;
    }
    Reply reply{};
    void* samples[]{&reply};
    dds_sample_info_t info;
    answered =
        dds_take(reader, samples, &info, 1, 1) == 1 && info.valid_data && reply.client == request.client;
    if (answered) {
      peer::say(reply.success != 0 ? "success" : "refused");
    }
  }
  dds_delete(domain);
  return answered ? 0 : 1;
}
