#include <memory>
#include <set>
#include <thread>

#include <fmt/format.h>

#include <reins/runtime/plugin/plugin.hpp>
#include <reins/runtime/ros/graph.hpp>
#include <reins/runtime/ros/type.hpp>

#include "discovery.hpp"
#include "network.hpp"
#include "participant.hpp"
#include "services.hpp"

namespace reins::dds {
namespace {

class DdsLink : public ros::Link {
 public:
  DdsLink(const ros::Node& node, const Settings& settings)
      : node_(node), config_(network_config(node, settings)) {}

  Handle advertise(const ros::Endpoint& endpoint, bool exclusive) override {
    graph_.add_publisher(publishers_.emplace_back(Publisher{hashed(endpoint)}).endpoint, exclusive);
    return publishers_.size() - 1;
  }

  void subscribe(const ros::Endpoint& endpoint, OnMessage on_message) override {
    graph_.add_subscriber(
        subscribers_.emplace_back(Subscriber{hashed(endpoint), std::move(on_message)}).endpoint);
  }

  void serve(const ros::Endpoint& endpoint, OnCall on_call) override {
    servers_.emplace_back(hashed(endpoint), std::move(on_call));
  }

  void open(OnReport on_report) override {
    report_ = std::move(on_report);
    participant_ = std::make_unique<Participant>(node_, config_);
    for (Publisher& publisher : publishers_) {
      publisher.writer = participant_->add_writer(on_wire(publisher.endpoint));
    }
    for (const auto& [endpoint, on_call] : servers_) {
      services_.serve(*participant_, endpoint, on_call, report_);
    }
    for (const Subscriber& subscriber : subscribers_) {
      if (!subscriber.endpoint.type.empty()) {
        read(subscriber.endpoint, subscriber.on_message);
      }
    }
    participant_->announce();
    watcher_ = std::jthread([this, discovery = Discovery(*participant_)](const std::stop_token& stop) {
      watch(discovery, stop);
    });
  }

  void publish(Handle handle, std::span<const std::uint8_t> cdr) override {
    Publisher& publisher = publishers_.at(handle);
    if (publisher.writer.entity == 0) {
      return;
    }
    const dds_return_t result = publisher.writer.write(cdr);
    if (!std::exchange(publisher.failing, result < 0) && result < 0) {
      report_(Severity::warning, "send_failed", publisher.endpoint.name,
              fmt::format("messages on {} are being dropped: {}", publisher.endpoint.name,
                          dds_strretcode(result)));
    }
  }

  void reply(CallId call, std::span<const std::uint8_t> cdr) override { services_.reply(call, cdr); }

  std::vector<ros::GraphTopic> graph() const override { return graph_.topics(); }

 private:
  struct Publisher {
    ros::Endpoint endpoint;
    RawWriter writer;
    bool failing = false;
  };
  struct Subscriber {
    ros::Endpoint endpoint;
    OnMessage on_message;
    std::set<std::string> types_found;  ///< If it takes any type.
  };

  static constexpr std::size_t max_types_found = 16;

  ros::Endpoint hashed(ros::Endpoint endpoint) const {
    endpoint.hash = node_.distro == "humble" ? "" : ros::hash_of(endpoint);
    return endpoint;
  }

  static WireEndpoint on_wire(const ros::Endpoint& endpoint) {
    return {"rt" + endpoint.name, ros::to_dds_name(endpoint.type), endpoint.qos,
            endpoint.hash.empty() ? "" : fmt::format("typehash={};", endpoint.hash)};
  }

  void read(const ros::Endpoint& endpoint, const OnMessage& on_message) {
    participant_->add_reader(on_wire(endpoint),
                             [on_message](const Sample& sample) { on_message(sample.cdr); });
  }

  /// A DDS reader has one type, so a subscription to any type gets a reader for each that turns up.
  void follow(const ros::Endpoint& published) {
    for (Subscriber& subscriber : subscribers_) {
      if (subscriber.endpoint.type.empty() && subscriber.endpoint.name == published.name &&
          subscriber.types_found.size() < max_types_found &&
          subscriber.types_found.insert(published.type).second) {
        try {
          read({published.name, published.type, subscriber.endpoint.qos}, subscriber.on_message);
          participant_->announce();
        } catch (const std::runtime_error& error) {
          report_(Severity::warning, "type_mismatch", published.name, error.what());
        }
      }
    }
  }

  void watch(const Discovery& discovery, const std::stop_token& stop) {
    const std::stop_callback wake(stop, [&] { discovery.wake(); });
    const auto on_found = [this](const std::string& id, const ros::Remote& remote) {
      graph_.found(id, remote, report_);
      if (remote.publishes) {
        follow(remote.endpoint);
      }
    };
    while (!stop.stop_requested()) {
      discovery.wait(200ms, on_found, [this](const std::string& id) { graph_.lost(id); });
      services_.send_replies();
    }
  }

  ros::Node node_;
  std::string config_;
  std::vector<Publisher> publishers_;
  std::vector<Subscriber> subscribers_;
  std::vector<std::pair<ros::Endpoint, OnCall>> servers_;
  OnReport report_;
  ros::Graph graph_{true};
  Services services_;
  // Last, so that their threads end before what they use goes.
  std::unique_ptr<Participant> participant_;
  std::jthread watcher_;
};

std::unique_ptr<ros::Link> make_link(const ros::Node& node, const Settings& settings) {
  return std::make_unique<DdsLink>(node, settings);
}

}  // namespace
}  // namespace reins::dds

REINS_PLUGIN(.make_ros_link = reins::dds::make_link);
