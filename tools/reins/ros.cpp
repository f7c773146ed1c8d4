#include <algorithm>
#include <atomic>
#include <cstdio>
#include <functional>
#include <mutex>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "ros_message.hpp"
#include "ros_visitor.hpp"
#include "verbs.hpp"

namespace reins::cli {
namespace {

constexpr double a_year_s = 365 * 86400;

struct RosOptions {
  std::string config;
  std::string transport;
  std::vector<std::string> sets;
  std::string topic;
  std::string type;
  std::string message = "{}";
  bool latched = false;
  bool best_effort = false;
  double wait_s = 0;
  double for_s = 0;
  double rate_hz = 0;
  long count = 0;
};

/// We may find another node before it finds us, and the last message needs time to leave.
constexpr double settle_s = 0.3;
/// Well within Cyclone's lease of 10 s, since DDS awaits nothing from a subscriber that it has given up.
constexpr double acknowledgement_s = 5;

std::vector<std::string> assignments_of(const RosOptions& options) {
  std::vector<std::string> assignments = options.sets;
  if (!options.transport.empty()) {
    assignments.insert(assignments.begin(), "ros.transport=" + options.transport);
  }
  return assignments;
}

int list_topics(const RosOptions& options) {
  Visitor visitor(options.config, assignments_of(options));
  const auto link = visitor.link();
  visitor.open(*link);
  visitor.wait_until(Visitor::in(options.wait_s));
  const auto topics = link->graph();
  if (topics.empty()) {
    fmt::print(stderr, "reins: no topics were found on {} in domain {}, with {}\n", visitor.node().transport,
               visitor.node().domain, link->whereabouts());
    return success;
  }
  constexpr const char* row = "{:<44} {:<48} {:>4} {:>4}\n";
  fmt::print(row, "TOPIC", "TYPE", "PUBS", "SUBS");
  for (const ros::GraphTopic& topic : topics) {
    fmt::print(row, printable(topic.name), printable(topic.type), topic.publishers, topic.subscribers);
  }
  return success;
}

/// Empty if there is none by `end`.
std::string first_published_type(Visitor& visitor, const std::string& topic, Visitor::Clock::time_point end) {
  const auto link = visitor.link();
  visitor.open(*link);
  std::string type;
  const auto found = [&] {
    for (const ros::GraphTopic& seen : link->graph()) {
      if (seen.name == topic && seen.publishers > 0) {
        type = seen.type;
      }
    }
    return !type.empty();
  };
  if (!visitor.wait_until(std::min(end, Visitor::in(2)), found) && !visitor.interrupted()) {
    fmt::print(stderr, "reins: waiting for a publisher of {}\n", topic);
    visitor.wait_until(end, found);
  }
  return type;
}

int echo_topic(const RosOptions& options) {
  Visitor visitor(options.config, assignments_of(options));
  const std::string topic = visitor.node().resolve(options.topic);
  const auto end = Visitor::in(options.for_s > 0 ? options.for_s : a_year_s);
  const std::string type = options.type.empty() ? first_published_type(visitor, topic, end) : options.type;
  std::atomic<long> shown = 0;
  const auto enough = [&] { return options.count > 0 && shown >= options.count; };
  std::mutex printing;
  if (!type.empty()) {
    const auto link = visitor.link();
    // Best effort and volatile match every publisher.
    link->subscribe({topic, type, {.reliable = options.latched, .transient_local = options.latched}},
                    [&, known = ros::find_type(type)](std::span<const std::uint8_t> cdr) {
                      const std::lock_guard lock(printing);
                      try {
                        if (!enough()) {
                          std::puts(show_message(known, cdr).c_str());
                          std::fflush(stdout);
                          ++shown;
                        }
                      } catch (const ros::BadMessage& error) {
                        fmt::print(stderr, "reins: {}\n", error.what());
                      }
                    });
    visitor.open(*link);
    visitor.wait_until(end, enough);
  }
  if (!visitor.interrupted() && shown < std::max(options.count, 1L)) {
    throw std::runtime_error(
        fmt::format("{} messages came on {} in {} s", shown.load(), topic, options.for_s));
  }
  return success;
}

std::string types_taken(const ros::Link& link, const std::string& topic) {
  std::string types;
  for (const ros::GraphTopic& seen : link.graph()) {
    if (seen.name == topic && seen.subscribers > 0) {
      types += (types.empty() ? " (its subscribers take " : " or ") + seen.type;
    }
  }
  return types.empty() ? types : types + ")";
}

void repeat(const RosOptions& options, Visitor& visitor, const std::function<void()>& send) {
  const auto end = Visitor::in(options.for_s > 0 ? options.for_s : a_year_s);
  long sent = 0;
  for (auto next = Visitor::Clock::now(); !visitor.interrupted();) {
    send();
    next = std::max(next + from_seconds(1 / options.rate_hz), Visitor::Clock::now());
    if (++sent == options.count) {
      break;
    }
    visitor.wait_until(std::min(next, end));
    if (next >= end) {
      break;
    }
  }
}

int publish_topic(const RosOptions& options) {
  const ros::Type& type = message_type(options.type);
  const auto next_body = message_series(type, options.message);
  Visitor visitor(options.config, assignments_of(options));
  const std::string topic = visitor.node().resolve(options.topic);
  const auto link = visitor.link();
  const auto handle = link->advertise({topic, type.name, {!options.best_effort, options.latched}}, false);
  visitor.open(*link);

  const auto has_subscriber = [&] {
    return std::ranges::any_of(link->graph(), [&](const ros::GraphTopic& seen) {
      return seen.name == topic && seen.type == type.name && seen.subscribers > 0;
    });
  };
  if (options.wait_s > 0 && !visitor.wait_until(Visitor::in(options.wait_s), has_subscriber) &&
      !visitor.interrupted()) {
    throw std::runtime_error(
        fmt::format("nobody subscribed to {} as {} within {} s{}, so nothing was sent; --wait 0 sends anyway",
                    topic, type.name, options.wait_s, types_taken(*link, topic)));
  }
  visitor.wait_until(Visitor::in(settle_s));

  if (options.rate_hz > 0) {
    repeat(options, visitor, [&] { link->publish(handle, next_body()); });
  } else if (visitor.interrupted()) {
    throw std::runtime_error("interrupted, so nothing was sent");
  } else {
    const auto end = Visitor::in(options.for_s);
    link->publish(handle, next_body());
    // One message may be a stop, and it is sent again only while we stay. A stream's last would be stale.
    if (options.wait_s > 0 && !visitor.wait_until(Visitor::in(std::min(options.wait_s, acknowledgement_s)),
                                                  [&] { return link->is_acknowledged(handle); })) {
      throw std::runtime_error(
          fmt::format("the message was sent, but a subscriber of {} has not acknowledged it", topic));
    }
    visitor.wait_until(end);
  }
  visitor.wait_until(Visitor::in(settle_s));
  return success;
}

int call_service(const RosOptions& options) {
  const ros::Type& type = service_type(options.type);
  const Bytes request = parse_message(type, options.message);
  Visitor visitor(options.config, assignments_of(options));
  const std::string service = visitor.node().resolve(options.topic);
  std::mutex mutex;
  std::optional<Bytes> reply;
  const auto link = visitor.link();
  const auto client = link->connect({service, type.name}, [&](std::span<const std::uint8_t> cdr) {
    const std::lock_guard lock(mutex);
    reply.emplace(cdr.begin(), cdr.end());
  });
  visitor.open(*link);
  if (!visitor.wait_until(Visitor::in(options.wait_s), [&] { return link->has_server(client); })) {
    throw std::runtime_error(
        fmt::format("nobody serves {} as {}, with {}", service, type.name, link->whereabouts()));
  }
  visitor.wait_until(Visitor::in(settle_s));
  if (visitor.interrupted()) {
    return failed;
  }
  link->call(client, request);
  std::optional<Bytes> answer;
  visitor.wait_until(Visitor::in(options.wait_s), [&] {
    const std::lock_guard lock(mutex);
    return (answer = reply).has_value();
  });
  if (!answer) {
    throw std::runtime_error(fmt::format("{} was called, but has not answered", service));
  }
  std::puts(show_message(ros::find_type(type.name + "_Response"), *answer).c_str());
  return success;
}

/// CLI::Range lets NaN through.
CLI::Validator between(double min, double max) {
  return {[=](const std::string& text) {
            const double number = std::strtod(text.c_str(), nullptr);
            return number >= min && number <= max ? "" : fmt::format("must be from {} to {}", min, max);
          },
          ""};
}

CLI::App& add_ros_verb(CLI::App& ros, const char* name, const char* help,
                       const std::shared_ptr<RosOptions>& options, int (*action)(const RosOptions&)) {
  CLI::App& verb = *ros.add_subcommand(name, help);
  verb.add_option("--config", options->config, "Take the [ros] table of this configuration")
      ->type_name("CONFIG");
  verb.add_option("--transport", options->transport, "Short for --set ros.transport=...")
      ->check(CLI::IsMember({"fastdds", "dds", "zenoh"}));
  verb.add_option("--set", options->sets, "Override a ros.* setting")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  on_run(verb, [=] { return action(*options); });
  return verb;
}

}  // namespace

void add_ros(CLI::App& app) {
  CLI::App& ros = *app.add_subcommand("ros", "Look at and feed a ROS graph, with no ROS installed")
                       ->require_subcommand(1);
  const auto seconds = between(0.001, a_year_s);

  auto options = std::make_shared<RosOptions>(RosOptions{.wait_s = 2});
  CLI::App& topics = add_ros_verb(ros, "topics", "List the topics of other nodes", options, list_topics);
  topics.add_option("--wait", options->wait_s, "Seconds to look for")->check(seconds)->capture_default_str();

  options = std::make_shared<RosOptions>();
  CLI::App& echo = add_ros_verb(ros, "echo", "Print a topic's messages as JSON lines", options, echo_topic);
  echo.add_option("topic", options->topic, "Such as /odom")->required();
  echo.add_option("type", options->type, "Default: that of the first publisher found");
  echo.add_option("--count", options->count, "End after this many")->check(between(1, 1e15));
  echo.add_flag_callback(
      "--once", [options] { options->count = 1; }, "Short for --count 1");
  echo.add_option("--for", options->for_s, "End after these seconds")->check(seconds);
  echo.add_flag("--latched", options->latched, "Subscribe reliable and transient local");

  options = std::make_shared<RosOptions>(RosOptions{.wait_s = 10});
  CLI::App& pub = add_ros_verb(ros, "pub", "Publish a message, once or at a rate", options, publish_topic);
  pub.add_option("topic", options->topic, "Such as /cmd_vel_nav")->required();
  pub.add_option("type", options->type, "Such as geometry_msgs/msg/Twist")->required();
  pub.add_option("message", options->message,
                 "YAML or JSON, such as '{linear: {x: 1}}'; omitted fields are 0");
  auto* rate = pub.add_option("-r,--rate", options->rate_hz, "Repeat this often a second")
                   ->check(between(0.001, 10000));
  pub.add_option("--count", options->count, "End after this many")->check(between(1, 1e15))->needs(rate);
  pub.add_option("--for", options->for_s, "End after these seconds")->check(seconds);
  pub.add_option("--wait", options->wait_s,
                 "Seconds to wait for a subscriber, and as long, up to 5, for it to acknowledge one message")
      ->check(between(0, a_year_s))
      ->capture_default_str();
  pub.add_flag("--latched", options->latched, "Publish transient local");
  pub.add_flag("--best-effort", options->best_effort, "Publish best effort");

  options = std::make_shared<RosOptions>(RosOptions{.wait_s = 10});
  CLI::App& call =
      add_ros_verb(ros, "call", "Call a service, and print its answer as JSON", options, call_service);
  call.add_option("service", options->topic, "Such as /control/control_mode_request")->required();
  call.add_option("type", options->type, "Such as autoware_vehicle_msgs/srv/ControlModeCommand")->required();
  call.add_option("request", options->message, "YAML or JSON, such as '{mode: 1}'; omitted fields are 0");
  call.add_option("--wait", options->wait_s, "Seconds to wait for the server, and for its answer")
      ->check(seconds)
      ->capture_default_str();
}

}  // namespace reins::cli
