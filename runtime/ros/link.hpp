#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <reins/runtime/base/event.hpp>
#include <reins/runtime/base/text.hpp>

namespace reins::ros {

/// A link drops a longer body.
inline constexpr std::size_t max_body_bytes = 4 << 20;
/// Of calls that wait for their reply; one more ends the oldest.
inline constexpr std::size_t max_open_calls = 64;

struct Qos {
  bool reliable = true;
  bool transient_local = false;
  int depth = 10;
};

/// One end of a topic or a service.
struct Endpoint {
  std::string name;  ///< Absolute: "/cmd_vel".
  /// "geometry_msgs/msg/Twist" or "std_srvs/srv/SetBool". A subscription's may be one that the registry
  /// lacks, or empty, to take whatever type is published.
  std::string type;
  Qos qos;
  /// `type_of<T>().hash`. It may be left empty for a shipped type; Zenoh needs it to send any other.
  std::string hash;
  /// For a volatile subscription: it is also given what a transient-local publisher has kept.
  bool also_latched = false;
  /// With that, where in the body a flag is, or 0. An old message can raise it, but not lower another
  /// publisher's.
  std::size_t flag_at = 0;
  /// It is in the graph only while another node has the other end, with its type. ROS's tools refuse a topic
  /// that has two types, even if only among its subscribers.
  bool on_demand = false;
  /// For a publisher: how long its messages are of use. Zero is for ever.
  Duration lifespan{};
};

/// A topic as other nodes use it.
struct GraphTopic {
  std::string name;
  std::string type;
  int publishers = 0;
  int subscribers = 0;
};
BOOST_DESCRIBE_STRUCT(GraphTopic, (), (name, type, publishers, subscribers))

/// Carries CDR bodies, header included, to and from a ROS graph as one node. It only moves bytes.
/// Declare every endpoint, then open. Callbacks come on the link's own threads and do not block; destroying
/// the link ends them.
class Link {
 public:
  using Handle = std::size_t;
  using CallId = std::uint64_t;
  using OnMessage = std::function<void(std::span<const std::uint8_t> cdr)>;
  using OnCall = std::function<void(CallId call, std::span<const std::uint8_t> cdr)>;
  /// `name` is "type_mismatch", "qos_mismatch", "second_publisher" or the link's own; `topic` may be empty.
  using OnReport = std::function<void(Severity severity, const std::string& name, const std::string& topic,
                                      const std::string& text)>;

  virtual ~Link() = default;

  /// If `exclusive`, another node that publishes the topic is reported.
  virtual Handle advertise(const Endpoint& endpoint, bool exclusive) = 0;
  /// A topic may be subscribed to under several types. The link's own publications are not delivered.
  virtual void subscribe(const Endpoint& endpoint, OnMessage on_message) = 0;
  virtual void serve(const Endpoint& endpoint, OnCall on_call) = 0;
  /// A client of a service.
  virtual Handle connect(const Endpoint& endpoint, const OnMessage& /*on_reply*/) {
    throw std::runtime_error("this link cannot call " + endpoint.name);
  }

  /// Joins the graph. Throws if it cannot, saying why.
  virtual void open(OnReport on_report) = 0;

  /// None waits for a peer. Each handle is used by one thread at a time.
  virtual void publish(Handle publisher, std::span<const std::uint8_t> cdr) = 0;
  /// Whether each reliable subscriber that is still known has confirmed all. True where none ever does.
  virtual bool is_acknowledged(Handle /*publisher*/) { return true; }
  virtual void reply(CallId call, std::span<const std::uint8_t> cdr) = 0;
  virtual bool has_server(Handle /*client*/) const { return false; }
  /// Throws if the server cannot be called, saying why.
  virtual void call(Handle /*client*/, std::span<const std::uint8_t> /*cdr*/) {}

  /// What other nodes publish and subscribe to. Any thread may ask.
  virtual std::vector<GraphTopic> graph() const = 0;
  /// Where it looks for other nodes, such as "Fast DDS on loopback only".
  virtual std::string whereabouts() const { return {}; }
};

}  // namespace reins::ros
