// On Fast DDS's RTPS layer, since its DDS layer allows a participant only one type on each topic.

#include <algorithm>
#include <stdexcept>

#include <fastdds/rtps/RTPSDomain.h>
#include <fastdds/rtps/history/ReaderHistory.h>
#include <fastdds/rtps/history/WriterHistory.h>
#include <fastdds/rtps/participant/RTPSParticipant.h>
#include <fastdds/rtps/reader/RTPSReader.h>
#include <fastdds/rtps/reader/ReaderListener.h>
#include <fastdds/rtps/writer/RTPSWriter.h>
#include <fastrtps/attributes/TopicAttributes.h>
#include <fmt/core.h>

#include <reins/runtime/plugin/plugin.hpp>

#include "attributes.hpp"
#include "dds_link/link.hpp"
#include "directory.hpp"

namespace reins::dds::fast {
namespace {

namespace policy = eprosima::fastdds::dds;

/// How soon a lost message is sent again. Fast DDS would take 3 s.
constexpr Duration heartbeat_period = 100ms;
/// A message can overtake the news of its writer, and `ros2 topic pub --once` stays only 0.1 s to repeat it.
constexpr Duration first_request_delay = 2ms;
/// Of messages that wait in a reader for an earlier one.
constexpr std::int32_t max_waiting = 1000;

eprosima::fastrtps::Duration_t rtps_duration(Duration duration) {
  return {static_cast<std::int32_t>(duration / 1s), static_cast<std::uint32_t>((duration % 1s).count())};
}

rtps::HistoryAttributes history_of(std::int32_t most) {
  constexpr std::uint32_t first_bytes = 256;
  return {rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE, first_bytes, 1, most};
}

eprosima::fastrtps::TopicAttributes topic_of(const WireEndpoint& endpoint) {
  eprosima::fastrtps::TopicAttributes topic(endpoint.topic.c_str(), endpoint.type.c_str());
  topic.auto_fill_type_object = topic.auto_fill_type_information = false;
  topic.historyQos.depth = endpoint.qos.depth;
  return topic;
}

template <class Attributes>
Attributes attributes_for(const WireEndpoint& endpoint) {
  Attributes attributes;
  attributes.endpoint.reliabilityKind = endpoint.qos.reliable ? rtps::RELIABLE : rtps::BEST_EFFORT;
  attributes.endpoint.durabilityKind = endpoint.qos.transient_local ? rtps::TRANSIENT_LOCAL : rtps::VOLATILE;
  return attributes;
}

template <class Qos>
Qos qos_for(const WireEndpoint& endpoint) {
  Qos qos;
  qos.m_reliability.kind =
      endpoint.qos.reliable ? policy::RELIABLE_RELIABILITY_QOS : policy::BEST_EFFORT_RELIABILITY_QOS;
  qos.m_durability.kind =
      endpoint.qos.transient_local ? policy::TRANSIENT_LOCAL_DURABILITY_QOS : policy::VOLATILE_DURABILITY_QOS;
  qos.m_userData.data_vec({endpoint.user_data.begin(), endpoint.user_data.end()});
  qos.data_sharing.off();
  if (endpoint.lifespan > 0s) {
    qos.m_lifespan.duration = rtps_duration(endpoint.lifespan);
  }
  return qos;
}

class FastWriter : public Writer {
 public:
  FastWriter(rtps::RTPSParticipant& participant, const Directory& directory, const WireEndpoint& endpoint)
      : directory_(directory), endpoint_(endpoint), history_(history_of(endpoint.qos.depth + 1)) {
    auto attributes = attributes_for<rtps::WriterAttributes>(endpoint);
    attributes.times.heartbeatPeriod = rtps_duration(heartbeat_period);
    writer_.reset(rtps::RTPSDomain::createRTPSWriter(&participant, attributes, &history_));
    if (!writer_ || !participant.registerWriter(writer_.get(), topic_of(endpoint),
                                                qos_for<policy::WriterQos>(endpoint))) {
      throw std::runtime_error("Fast DDS cannot write " + endpoint.topic);
    }
  }

  Guid guid() const override { return guid_of(writer_->getGuid()); }

  const char* write(std::span<const std::uint8_t> cdr, const std::optional<CallIdentity>& call) override {
    if (history_.getHistorySize() >= static_cast<std::size_t>(endpoint_.qos.depth)) {
      history_.remove_min_change();
    }
    const auto size = static_cast<std::uint32_t>(cdr.size());
    rtps::CacheChange_t* change = writer_->new_change([size] { return size; }, rtps::ALIVE);
    if (change == nullptr) {
      return "Fast DDS has no room for them";
    }
    std::ranges::copy(cdr, change->serializedPayload.data);
    change->serializedPayload.length = size;
    rtps::WriteParams parameters;
    if (call) {
      parameters.related_sample_identity().writer_guid(rtps_guid(call->reply_reader));
      parameters.related_sample_identity().sequence_number(
          call->number == 0 ? rtps::SequenceNumber_t::unknown()
                            : rtps::SequenceNumber_t(static_cast<std::uint64_t>(call->number)));
    }
    if (!history_.add_change(change, parameters)) {
      writer_->release_change(change);
      return "Fast DDS refuses them";
    }
    return nullptr;
  }

  bool is_acknowledged() const override { return writer_->wait_for_all_acked(rtps_duration(0s)); }

  std::vector<Peer> readers() const override {
    std::vector<Peer> readers = directory_.readers_of(endpoint_.topic);
    std::erase_if(readers, [this](const Peer& peer) {
      return !writer_->matched_reader_is_matched(rtps_guid(peer.guid));
    });
    return readers;
  }

 private:
  const Directory& directory_;
  WireEndpoint endpoint_;
  rtps::WriterHistory history_;
  std::unique_ptr<rtps::RTPSWriter, bool (*)(rtps::RTPSWriter*)> writer_{nullptr,
                                                                         rtps::RTPSDomain::removeRTPSWriter};
};

class FastReader : public Reader, rtps::ReaderListener {
 public:
  FastReader(rtps::RTPSParticipant& participant, const Directory& directory, const WireEndpoint& endpoint,
             OnSample on_sample, const ros::Link::OnReport& report)
      : directory_(directory), endpoint_(endpoint), on_sample_(std::move(on_sample)), report_(report) {
    auto attributes = attributes_for<rtps::ReaderAttributes>(endpoint);
    attributes.times.initialAcknackDelay = rtps_duration(first_request_delay);
    reader_.reset(rtps::RTPSDomain::createRTPSReader(&participant, attributes, &history_, this));
    if (!reader_ || !participant.registerReader(reader_.get(), topic_of(endpoint),
                                                qos_for<policy::ReaderQos>(endpoint))) {
      throw std::runtime_error("Fast DDS cannot read " + endpoint.topic);
    }
  }

  Guid guid() const override { return guid_of(reader_->getGuid()); }

 private:
  void onNewCacheChangeAdded(rtps::RTPSReader* reader, const rtps::CacheChange_t* change) override {
    if (change->kind == rtps::ALIVE && change->writerGUID.guidPrefix != reader->getGuid().guidPrefix) {
      take(*change);
    }
    history_.remove_change(const_cast<rtps::CacheChange_t*>(change));
  }

  void onReaderMatched(rtps::RTPSReader* /*reader*/, rtps::MatchingInfo& match) override {
    const std::lock_guard lock(mutex_);
    foreign_writers_.erase(guid_of(match.remoteEndpointGuid));
  }

  void take(const rtps::CacheChange_t& change) {
    const Guid writer = guid_of(change.writerGUID);
    const auto drop = [this](Severity severity, const char* name, const std::string& why) {
      const std::string topic = endpoint_.topic.substr(2);
      report_(severity, name, topic, fmt::format("a message on {} is dropped: {}", topic, why));
    };
    if (change.serializedPayload.length > ros::max_body_bytes) {
      drop(Severity::warning, "too_large",
           fmt::format("it is larger than the limit of {} bytes", ros::max_body_bytes));
      return;
    }
    const ros::WallTime sent(Duration(std::max<std::int64_t>(change.sourceTimestamp.to_ns(), 0)));
    if (const auto now = std::chrono::system_clock::now(); may_be_old(writer, sent, now)) {
      const Duration age = now - sent;
      drop(std::chrono::abs(age) > ros::SenderClock::tolerance ? Severity::warning : Severity::debug,
           "old_message",
           "its time stamp is from before the two met. If it is new, set the two machines' clocks alike");
      return;
    }
    Sample sample{
        {change.serializedPayload.data, change.serializedPayload.length},
        std::hash<std::string_view>()({reinterpret_cast<const char*>(writer.data()), writer.size()}),
        sent,
        [this, &writer] { return directory_.find(writer); }};
    // Fast DDS keeps a received message's related identity under this name.
    if (const rtps::SampleIdentity& related = change.write_params.sample_identity();
        related.writer_guid() != rtps::GUID_t::unknown()) {
      sample.call = {guid_of(related.writer_guid())};
      sample.number = static_cast<std::int64_t>(change.sequenceNumber.to64long());
    }
    on_sample_(sample);
  }

  /// Fast DDS leaves it to the writer to keep its past from a volatile reader, and Cyclone DDS leaves it to
  /// the reader. So an old re-enable or command would arrive as new. After one that is new, all are.
  bool may_be_old(const Guid& writer, ros::WallTime sent, ros::WallTime now) {
    if (is_fast_dds(writer) || !endpoint_.qos.reliable || endpoint_.qos.transient_local ||
        endpoint_.tolerates_old) {
      return false;
    }
    const std::lock_guard lock(mutex_);
    ForeignWriter& known = foreign_writers_[writer];
    known.is_current = known.is_current || known.clock.shows_new(sent, now, made_at_);
    return !known.is_current;
  }

  struct ForeignWriter {
    ros::SenderClock clock;
    bool is_current = false;
  };

  const Directory& directory_;
  WireEndpoint endpoint_;
  OnSample on_sample_;
  const ros::Link::OnReport& report_;
  ros::WallTime made_at_ = std::chrono::system_clock::now();
  std::mutex mutex_;
  std::map<Guid, ForeignWriter> foreign_writers_;  ///< While they are matched.
  rtps::ReaderHistory history_{history_of(max_waiting)};
  std::unique_ptr<rtps::RTPSReader, bool (*)(rtps::RTPSReader*)> reader_{nullptr,
                                                                         rtps::RTPSDomain::removeRTPSReader};
};

class FastParticipant : public Participant {
 public:
  FastParticipant(int domain, const Network& network, ros::Link::OnReport report)
      : report_(std::move(report)),
        participant_(rtps::RTPSDomain::createParticipant(domain, attributes_of(network, domain), &directory_),
                     rtps::RTPSDomain::removeRTPSParticipant) {
    if (!participant_) {
      throw std::runtime_error(fmt::format("Fast DDS cannot join domain {}", domain));
    }
  }

  Guid guid() const override { return guid_of(participant_->getGuid()); }
  bool carries_call_identity() const override { return true; }

  std::unique_ptr<Writer> make_writer(const WireEndpoint& endpoint) override {
    return std::make_unique<FastWriter>(*participant_, directory_, endpoint);
  }

  std::unique_ptr<Reader> make_reader(const WireEndpoint& endpoint, OnSample on_sample) override {
    return std::make_unique<FastReader>(*participant_, directory_, endpoint, std::move(on_sample), report_);
  }

  void wait(Duration limit, const OnFound& on_found, const OnLost& on_lost) override {
    // Fast DDS answers a newcomer once, often before that can hear, and it would then wait 3 s for the next
    // word.
    constexpr Duration greeting_period = 50ms;
    const auto now = std::chrono::steady_clock::now();
    const bool is_greeting = now < directory_.last_arrival() + 6 * greeting_period;
    if (is_greeting && now >= greeted_at_ + greeting_period) {
      participant_->announceRTPSParticipantState();
      greeted_at_ = now;
    }
    directory_.wait(is_greeting ? greeting_period : limit, on_found, on_lost);
  }

  void wake() override { directory_.wake(); }

 private:
  ros::Link::OnReport report_;
  Directory directory_;
  std::chrono::steady_clock::time_point greeted_at_;
  std::unique_ptr<rtps::RTPSParticipant, bool (*)(rtps::RTPSParticipant*)> participant_;
};

std::unique_ptr<ros::Link> make_fast_link(const ros::Node& node, const Settings& settings) {
  const Network network(node, settings);
  return make_link(node, network.describe("Fast DDS", network.loopback_only ? "" : usual_interfaces()),
                   [network, domain = node.domain](const ros::Link::OnReport& report) {
                     return std::make_unique<FastParticipant>(domain, network, report);
                   });
}

}  // namespace
}  // namespace reins::dds::fast

REINS_PLUGIN(.make_ros_link = reins::dds::fast::make_fast_link);
