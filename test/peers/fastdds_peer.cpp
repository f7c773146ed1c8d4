// fastdds_peer ENDPOINT...
//
// A Fast DDS participant on loopback, in ROS_DOMAIN_ID, that moves bodies as hexadecimal. An ENDPOINT is a
// list such as "write=rt/chatter,type=std_msgs::msg::dds_::Bool_,body=0001000001,rate=20":
//   write=TOPIC or read=TOPIC, type=TYPE   as DDS names them
//   body=HEX, rate=HZ, for=SECONDS         what a writer sends once it is matched; without a rate, once
//   best_effort, latched, user_data=TEXT   QoS; a latched writer does not wait to be matched
//   after=SECONDS                          creates the endpoint late
// It prints "SECONDS sent TOPIC", "SECONDS got TOPIC HEX" and "SECONDS saw TOPIC TYPE GUID USER_DATA", by
// CLOCK_MONOTONIC. SIGUSR1 silences the writers. SIGINT, SIGTERM or five minutes end it.

#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include "peer.hpp"

namespace {

using namespace eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;
using namespace peer;

struct RawType : TopicDataType {
  explicit RawType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = 1024;
    m_isGetKeyDefined = false;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  bool serialize(void* data, rtps::SerializedPayload_t* payload) override {
    const Body& body = *static_cast<Body*>(data);
    std::memcpy(payload->data, body.data(), body.size());
    payload->length = body.size();
    return true;
  }
  bool deserialize(rtps::SerializedPayload_t* payload, void* data) override {
    static_cast<Body*>(data)->assign(payload->data, payload->data + payload->length);
    return true;
  }
  std::function<std::uint32_t()> getSerializedSizeProvider(void* data) override {
    return [data] { return static_cast<Body*>(data)->size(); };
  }
  void* createData() override { return new Body; }
  void deleteData(void* data) override { delete static_cast<Body*>(data); }
  bool getKey(void* /*data*/, rtps::InstanceHandle_t* /*handle*/, bool /*md5*/) override { return false; }
};

struct Printer : DomainParticipantListener {
  void on_data_available(DataReader* reader) override {
    Body body;
    SampleInfo info;
    while (reader->take_next_sample(&body, &info) == ReturnCode_t::RETCODE_OK) {
      if (info.valid_data) {
        say("got " + reader->get_topicdescription()->get_name() + " " + hex(body));
      }
    }
  }
  void on_publisher_discovery(DomainParticipant* own, rtps::WriterDiscoveryInfo&& found) override {
    saw(*own, found.info);
  }
  void on_subscriber_discovery(DomainParticipant* own, rtps::ReaderDiscoveryInfo&& found) override {
    saw(*own, found.info);
  }
  template <class Info>
  static void saw(const DomainParticipant& own, const Info& info) {
    if (info.guid().guidPrefix == own.guid().guidPrefix) {
      return;
    }
    const auto& user_data = info.m_qos.m_userData;
    say("saw " + info.topicName().to_string() + " " + info.typeName().to_string() + " " +
        hex(info.guid().guidPrefix.value) + hex(info.guid().entityId.value) + " " +
        std::string(user_data.begin(), user_data.end()));
  }
};

class Endpoint {
 public:
  explicit Endpoint(const char* list) {
    std::istringstream items(list);
    for (std::string item; std::getline(items, item, ',');) {
      const std::size_t equals = item.find('=');
      options_[item.substr(0, equals)] = item.substr(equals + 1);
    }
    body_ = unhex(options_["body"]);
    topic_ = options_.at(has("write") ? "write" : "read");
    create_at_s_ = now_s() + number("after", 0);
  }

  void step(DomainParticipant& participant, bool silent) {
    if (now_s() >= create_at_s_) {
      create(participant);
      create_at_s_ = forever;
    }
    if (writer_ == nullptr || silent) {
      return;
    }
    PublicationMatchedStatus matched;
    writer_->get_publication_matched_status(matched);
    if (end_s_ == forever && (matched.current_count > 0 || has("latched"))) {
      next_s_ = now_s();
      end_s_ = next_s_ + number("for", forever / 2);
    }
    if (now_s() >= next_s_ && next_s_ <= end_s_) {
      say("sent " + topic_);
      writer_->write(&body_);
      next_s_ += has("rate") ? 1 / number("rate", 1) : forever;
    }
  }

 private:
  static constexpr double forever = 1e12;

  bool has(const char* key) const { return options_.contains(key); }
  double number(const char* key, double fallback) const {
    return has(key) ? std::stod(options_.at(key)) : fallback;
  }

  template <class Qos>
  Qos qos() {
    Qos qos;
    qos.reliability().kind = has("best_effort") ? BEST_EFFORT_RELIABILITY_QOS : RELIABLE_RELIABILITY_QOS;
    qos.durability().kind = has("latched") ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
    qos.history().depth = 10;
    qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
    qos.data_sharing().off();
    qos.user_data().data_vec(Body(options_["user_data"].begin(), options_["user_data"].end()));
    return qos;
  }

  void create(DomainParticipant& participant) {
    const std::string& type = options_.at("type");
    TypeSupport(new RawType(type)).register_type(&participant);
    Topic* topic = participant.create_topic(topic_, type, TOPIC_QOS_DEFAULT);
    if (has("write")) {
      writer_ =
          participant.create_publisher(PUBLISHER_QOS_DEFAULT)->create_datawriter(topic, qos<DataWriterQos>());
    } else {
      participant.create_subscriber(SUBSCRIBER_QOS_DEFAULT, nullptr, StatusMask::none())
          ->create_datareader(topic, qos<DataReaderQos>(), nullptr, StatusMask::none());
    }
  }

  std::map<std::string, std::string> options_;
  std::string topic_;
  Body body_;
  DataWriter* writer_ = nullptr;
  double create_at_s_ = 0;
  double next_s_ = forever;
  double end_s_ = forever;
};

DomainParticipantQos loopback_qos() {
  auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  udp->interfaceWhiteList = {"127.0.0.1"};
  udp->maxInitialPeersRange = 32;
  rtps::Locator_t loopback;
  rtps::IPLocator::setIPv4(loopback, "127.0.0.1");
  DomainParticipantQos qos;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.push_back(udp);
  qos.wire_protocol().builtin.initialPeersList.push_back(loopback);
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(loopback);
  return qos;
}

}  // namespace

int main(int argc, char** argv) try {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
    sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::list<Endpoint> endpoints(argv + 1, argv + argc);
  const char* domain = std::getenv("ROS_DOMAIN_ID");
  Printer printer;
  auto* factory = DomainParticipantFactory::get_instance();
  auto* participant = factory->create_participant(domain != nullptr ? std::stoi(domain) : 0, loopback_qos(),
                                                  &printer, StatusMask::data_available());
  if (participant == nullptr) {
    throw std::runtime_error("cannot create a participant");
  }
  bool silent = false;
  for (const double end_s = now_s() + lifetime_s; now_s() < end_s;) {
    for (Endpoint& endpoint : endpoints) {
      endpoint.step(*participant, silent);
    }
    const timespec tick{0, 2'000'000};
    if (const int number = sigtimedwait(&signals, nullptr, &tick); number == SIGUSR1) {
      silent = true;
      say("silent");
    } else if (number > 0) {
      break;
    }
  }
  participant->delete_contained_entities();
  factory->delete_participant(participant);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fastdds_peer: %s (its usage is at the top of its source)\n", error.what());
  return 2;
}
