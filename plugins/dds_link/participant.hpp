#pragma once

// What a ROS node needs of a DDS library: readers and writers of bytes, and news of other participants'.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <reins/runtime/ros/link.hpp>
#include <reins/runtime/ros/past.hpp>

namespace reins::dds {

using Guid = std::array<std::uint8_t, 16>;
inline constexpr std::size_t guid_prefix_size = 12;

/// By the vendor's id, with which its GUIDs start.
inline bool is_fast_dds(const Guid& guid) { return guid[0] == 0x01 && guid[1] == 0x0F; }

/// A reader or writer as DDS names it.
struct WireEndpoint {
  /// The value of `key` in the user data; none if it has no such key.
  std::optional<std::string> value_of(const std::string& key) const {
    const std::size_t found = (";" + user_data).find(";" + key + "=");
    if (found == std::string::npos) {
      return std::nullopt;
    }
    const std::size_t start = found + key.size() + 1;
    return user_data.substr(start, user_data.find(';', start) - start);
  }

  std::string topic;
  std::string type;
  ros::Qos qos;
  std::string user_data;  ///< "key=value;key=value;"
  Duration lifespan{};
  bool tolerates_old = false;  ///< A volatile reader that may be given what was sent before it was there.
};

/// Another participant's reader or writer.
struct Peer {
  Guid guid{};
  bool writes = false;
  WireEndpoint endpoint;
  std::string obstacle;  ///< As in ros::Remote.
};

/// Fast DDS's "related sample identity", by which rmw_fastrtps tells whose call a request or a reply is.
struct CallIdentity {
  Guid reply_reader{};
  std::int64_t number = 0;  ///< A request has none: its own number counts.
};

struct Sample {
  std::span<const std::uint8_t> cdr;
  std::uint64_t writer_key = 0;                 ///< The same for all that one writer sends.
  ros::WallTime sent;                           ///< By the writer's clock.
  std::function<std::optional<Peer>()> writer;  ///< None if it has left.
  std::optional<CallIdentity> call;
  std::int64_t number = 0;  ///< Given along with `call`.
};
using OnSample = std::function<void(const Sample& sample)>;

/// Destroying it waits for its callback.
class Reader {
 public:
  virtual ~Reader() = default;
  virtual Guid guid() const = 0;
};

class Writer {
 public:
  virtual ~Writer() = default;
  virtual Guid guid() const = 0;
  /// Never waits for a reader. The result is null, or else why it failed.
  virtual const char* write(std::span<const std::uint8_t> cdr, const std::optional<CallIdentity>& call) = 0;
  virtual bool is_acknowledged() const = 0;
  /// Those that it has matched.
  virtual std::vector<Peer> readers() const = 0;
};

/// Its readers and writers must go before it does. They never hear each other.
class Participant {
 public:
  using OnFound = std::function<void(const Peer& peer)>;
  using OnLost = std::function<void(const Guid& guid)>;

  virtual ~Participant() = default;
  virtual Guid guid() const = 0;
  virtual bool carries_call_identity() const = 0;

  /// Both throw if they cannot. `on_sample` runs on the library's receiving thread.
  virtual std::unique_ptr<Writer> make_writer(const WireEndpoint& endpoint) = 0;
  virtual std::unique_ptr<Reader> make_reader(const WireEndpoint& endpoint, OnSample on_sample) = 0;

  /// Passes on who has come and gone, after waiting up to `limit` for such news or for `wake`.
  virtual void wait(Duration limit, const OnFound& on_found, const OnLost& on_lost) = 0;
  virtual void wake() = 0;
};

/// The readers and writers that a node has.
struct Roster {
  bool operator==(const Roster&) const = default;
  void add(const std::unique_ptr<Reader>& reader) {
    if (reader) {
      readers.push_back(reader->guid());
    }
  }
  void add(const std::unique_ptr<Writer>& writer) {
    if (writer) {
      writers.push_back(writer->guid());
    }
  }

  std::vector<Guid> readers;
  std::vector<Guid> writers;
};

}  // namespace reins::dds
