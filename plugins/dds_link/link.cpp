#include "link.hpp"

#include <algorithm>
#include <deque>
#include <thread>

#include <fmt/format.h>

#include <reins/runtime/ros/type.hpp>

#include "announcer.hpp"
#include "network.hpp"
#include "services.hpp"
#include "topics.hpp"

namespace reins::dds {
namespace {

constexpr Duration watch_period = 100ms;

ros::Remote remote_of(const Peer& peer) {
  const WireEndpoint& wire = peer.endpoint;
  return {.publishes = peer.writes,
          .endpoint = {wire.topic.substr(std::string_view("rt").size()), ros::from_dds_name(wire.type),
                       wire.qos, wire.value_of("typehash").value_or("")},
          .who = "DDS participant " + to_hex(std::span(peer.guid).first(guid_prefix_size)),
          .obstacle = peer.obstacle};
}

class DdsLink : public ros::Link {
 public:
  DdsLink(ros::Node node, std::string whereabouts, Join join)
      : node_(std::move(node)), whereabouts_(std::move(whereabouts)), join_(std::move(join)) {}

  Handle advertise(const ros::Endpoint& endpoint, bool exclusive) override {
    graph_.add_publisher(hashed(endpoint), exclusive);
    publishers_.emplace_back(hashed(endpoint));
    return publishers_.size() - 1;
  }

  void subscribe(const ros::Endpoint& endpoint, OnMessage on_message) override {
    graph_.add_subscriber(hashed(endpoint));
    subscribers_.emplace_back(hashed(endpoint), readers_user_data(), std::move(on_message));
  }

  void serve(const ros::Endpoint& endpoint, OnCall on_call) override {
    services_.emplace_back(hashed(endpoint), std::move(on_call));
  }

  Handle connect(const ros::Endpoint& endpoint, const OnMessage& on_reply) override {
    clients_.emplace_back(hashed(endpoint), on_reply);
    return clients_.size() - 1;
  }

  void open(OnReport on_report) override {
    report_ = std::move(on_report);
    participant_ = join_(report_);
    if (node_.real_vehicle == true && !node_.loopback_only &&
        std::ranges::all_of(interfaces(), &Interface::is_loopback)) {
      report_(Severity::warning, "no_network", "",
              "only loopback is up, so other machines are not heard until Reins is started again");
    }
    announcer_.emplace(node_, *participant_, report_);
    follow_graph();
    for (const auto& [endpoint, on_call] : services_) {
      servers_.serve(*participant_, endpoint, readers_user_data(), on_call, report_);
    }
    for (Client& client : clients_) {
      client.open(*participant_);
    }
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  }

  void publish(Handle handle, std::span<const std::uint8_t> cdr) override {
    publishers_.at(handle).publish(cdr, report_);
  }
  bool is_acknowledged(Handle handle) override { return publishers_.at(handle).is_acknowledged(); }
  void reply(CallId call, std::span<const std::uint8_t> cdr) override { servers_.reply(call, cdr); }
  bool has_server(Handle client) const override { return clients_.at(client).has_server(); }
  void call(Handle client, std::span<const std::uint8_t> cdr) override { clients_.at(client).call(cdr); }

  std::vector<ros::GraphTopic> graph() const override { return graph_.topics(); }
  std::string whereabouts() const override { return whereabouts_; }

 private:
  ros::Endpoint hashed(ros::Endpoint endpoint) const {
    endpoint.hash = node_.distro == "humble" ? "" : ros::hash_of(endpoint);
    return endpoint;
  }

  std::string readers_user_data() const { return node_.real_vehicle == true ? "reins_vehicle=real;" : ""; }

  void follow_graph() {
    for (Publisher& publisher : publishers_) {
      publisher.follow(*participant_, graph_);
    }
    for (Subscriber& subscriber : subscribers_) {
      subscriber.follow(*participant_, graph_);
    }
  }

  Roster roster() const {
    Roster all;
    const auto list = [&all](const auto& part) { part.list(all); };
    std::ranges::for_each(publishers_, list);
    std::ranges::for_each(subscribers_, list);
    std::ranges::for_each(clients_, list);
    list(servers_);
    return all;
  }

  void found(const Peer& peer) {
    announcer_->found(peer);
    const std::string& topic = peer.endpoint.topic;
    if (topic.starts_with("rt/")) {
      graph_.found(to_hex(peer.guid), remote_of(peer), report_);
    }
    const auto is_on_it = [&](const auto& ours) { return "rt" + ours.topic() == topic; };
    const auto calls_it = [&](const Client& ours) { return "rq" + ours.service() + "Request" == topic; };
    // A real vehicle listens on loopback too, which is where simulations stay.
    if (node_.real_vehicle == false && peer.endpoint.value_of("reins_vehicle") == "real" &&
        (std::ranges::any_of(publishers_, is_on_it) || std::ranges::any_of(clients_, calls_it))) {
      report_(Severity::error, "real_vehicle", topic.substr(2),
              fmt::format("a real vehicle takes {} too; give the simulation a ros.domain of its own",
                          topic.substr(2)));
    }
    if (peer.writes && is_fast_dds(peer.guid) && !participant_->carries_call_identity() &&
        std::ranges::any_of(subscribers_, is_on_it) && !warned_of_fast_dds_) {
      warned_of_fast_dds_ = true;
      report_(
          Severity::warning, "other_middleware", topic.substr(2),
          "a publisher is on Fast DDS and Reins on Cyclone DDS, which can lose its first message and cannot "
          "answer its calls; set ros.transport = \"fastdds\"");
    }
  }

  void watch(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { participant_->wake(); });
    for (bool has_changed = false; !stop.stop_requested();) {
      try {
        if (has_changed) {
          has_changed = false;
          follow_graph();
        }
        announcer_->announce(roster());
      } catch (const std::runtime_error& error) {
        report_(Severity::warning, "endpoint_failed", "", error.what());
        has_changed = true;
      }
      servers_.send_replies();
      participant_->wait(
          watch_period,
          [&](const Peer& peer) {
            found(peer);
            has_changed = true;
          },
          [&](const Guid& guid) {
            announcer_->lost(guid);
            graph_.lost(to_hex(guid));
            has_changed = true;
          });
    }
  }

  ros::Node node_;
  std::string whereabouts_;
  Join join_;
  std::vector<std::pair<ros::Endpoint, OnCall>> services_;
  OnReport report_;
  ros::Graph graph_{true};
  bool warned_of_fast_dds_ = false;
  // Each of these uses those before it.
  std::unique_ptr<Participant> participant_;
  std::optional<Announcer> announcer_;
  std::deque<Publisher> publishers_;
  Servers servers_;
  std::deque<Client> clients_;
  std::deque<Subscriber> subscribers_;
  std::jthread watcher_;
};

}  // namespace

std::unique_ptr<ros::Link> make_link(const ros::Node& node, std::string whereabouts, Join join) {
  return std::make_unique<DdsLink>(node, std::move(whereabouts), std::move(join));
}

}  // namespace reins::dds
