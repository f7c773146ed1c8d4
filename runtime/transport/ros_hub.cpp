#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/host/runtime.hpp>
#include <reins/runtime/transport/ros_hub.hpp>

namespace reins {
namespace {

bool takes(const Subscription& subscription, const std::string& type) {
  return subscription.type.empty() || subscription.type == type;
}

}  // namespace

void RosBody::write_json(Json& json) const {
  try {
    json = type != nullptr ? type->to_json(cdr) : Json(fmt::format("{} bytes", cdr.size()));
  } catch (const BadInput& error) {
    json = error.what();
  }
}

void RosWrite::write_json(Json& json) const { fallback ? to_json(json, lease) : body.write_json(json); }

RosHub::RosHub(Runtime& runtime, const Settings& settings)
    : runtime_(runtime), settings_(settings), node_(settings) {
  for (const char* transport : {"dds", "zenoh"}) {
    if (node_.transport != transport) {
      settings.table(transport).ignore();
    }
  }
  RosTopic own;
  use_domain(own);
}

void RosHub::use_domain(RosTopic& topic) {
  ros::Node node = node_;
  node.domain = topic.domain.value_or(node_.domain);
  topic.domain = node.domain;
  if (links_.contains(node.domain)) {
    return;
  }
  const auto make_link =
      settings_.citing("transport", [&] { return runtime_.plugin(node.transport).make_ros_link; });
  links_[node.domain] = make_link(node, settings_.table(node.transport));
}

void RosHub::add_subscription(Subscription subscription) {
  use_domain(subscription.topic);
  subscription.registered = ros::find_type(subscription.type + (subscription.is_service ? "_Request" : ""));
  subscription.is_second = std::ranges::any_of(subscriptions_, [&](const Subscription& other) {
    return other.topic.name == subscription.topic.name && other.topic.domain == subscription.topic.domain &&
           other.type == subscription.type;
  });
  subscriptions_.push_back(std::move(subscription));
}

Publication& RosHub::add_publication(Publication publication) {
  use_domain(publication.topic);
  for (const Publication& other : publications_) {
    if (other.topic.name == publication.topic.name && other.topic.domain == publication.topic.domain &&
        other.type == publication.type && publication.kind != Publication::Kind::shared) {
      throw BadInput(
          fmt::format("both {} and {} publish {}", other.writer, publication.writer, other.topic.name));
    }
  }
  publication.registered =
      ros::find_type(publication.type + (publication.kind == Publication::Kind::replies ? "_Response" : ""));
  return publications_.emplace_back(std::move(publication));
}

void RosHub::open() {
  for (const Subscription& subscription : subscriptions_) {
    ros::Link& link = *links_.at(*subscription.topic.domain);
    const ros::Endpoint endpoint{subscription.topic.name, subscription.type, subscription.topic.qos};
    if (subscription.is_service) {
      link.serve(endpoint, [this, &subscription](ros::Link::CallId call, Cdr cdr) {
        arrived(subscription, cdr, call);
      });
    } else {
      link.subscribe(endpoint, [this, &subscription](Cdr cdr) { arrived(subscription, cdr); });
    }
  }
  for (Publication& publication : publications_) {
    if (publication.kind != Publication::Kind::replies && !runtime_.options().listen_only) {
      publication.handle = links_.at(*publication.topic.domain)
                               ->advertise({publication.topic.name, publication.type, publication.topic.qos},
                                           publication.kind == Publication::Kind::exclusive);
    }
  }
  for (const auto& [domain, link] : links_) {
    link->open([this](Severity severity, const std::string& name, const std::string& topic,
                      const std::string& text) { report(severity, name, topic, text); });
  }
  open_ = true;
}

std::vector<ros::GraphTopic> RosHub::graph() const {
  std::vector<ros::GraphTopic> topics;
  for (const auto& [domain, link] : links_) {
    if (open_) {
      std::ranges::copy(link->graph(), std::back_inserter(topics));
    }
  }
  return topics;
}

std::optional<Event> RosHub::problem(const std::string& topic) const {
  const std::lock_guard lock(mutex_);
  const auto found = problems_.find(topic);
  return found == problems_.end() ? std::nullopt : std::optional(found->second);
}

void RosHub::send(Publication& publication, const RosBody& body) {
  const bool is_reply = publication.kind == Publication::Kind::replies;
  ros::Link& link = *links_.at(*publication.topic.domain);
  if (runtime_.options().listen_only) {
    runtime_.journal().record_rarely(
        {runtime_.clock().now(), "ros", Severity::info, "would_send",
         fmt::format("would send {} ({})", publication.topic.name, publication.writer)},
        publication.topic.name);
  } else if (body.call) {
    link.reply(*body.call, body.cdr);
  } else if (open_ && !is_reply) {
    link.publish(publication.handle, body.cdr);
  }
  ++publication.sent;
  for (const Subscription& subscription : subscriptions_) {
    if (!is_reply && subscription.topic.name == publication.topic.name &&
        subscription.topic.domain == publication.topic.domain && takes(subscription, publication.type)) {
      deliver(subscription, body.cdr);
    }
  }
  if (Observer* observer = runtime_.options().observer) {
    observer->saw(runtime_.clock().now(),
                  {publication.topic.name, is_reply, publication.registered, body.cdr});
  }
}

void RosHub::inject(const std::string& name, const std::string& type, bool is_service, const Bytes& cdr) {
  if (Observer* observer = runtime_.options().observer) {
    observer->received(runtime_.clock().now(), {name, type, is_service, cdr});
  }
  std::vector<std::string> other_types;
  bool delivered = false;
  for (const Subscription& subscription : subscriptions_) {
    if (subscription.topic.name != name || subscription.is_service != is_service) {
      continue;
    }
    if (takes(subscription, type)) {
      deliver(subscription, cdr);
      delivered = true;
    } else {
      other_types.push_back(subscription.type);
    }
  }
  if (!delivered && !other_types.empty()) {
    report(
        Severity::warning, "type_mismatch", name,
        fmt::format("{} is published as {}, but Reins takes {}", name, type, fmt::join(other_types, " or ")));
  } else if (!delivered) {
    report(Severity::warning, "no_subscriber", name, fmt::format("no actor takes {}", name));
  }
}

void RosHub::arrived(const Subscription& subscription, Cdr cdr, std::optional<ros::Link::CallId> call) {
  deliver(subscription, cdr, call);
  if (Observer* observer = runtime_.options().observer; observer != nullptr && !subscription.is_second) {
    observer->received(runtime_.clock().now(),
                       {subscription.topic.name, subscription.type, subscription.is_service, cdr});
  }
}

void RosHub::deliver(const Subscription& subscription, Cdr cdr, std::optional<ros::Link::CallId> call) {
  const Time now = runtime_.clock().now();
  subscription.input->post(
      {std::make_shared<const RosBody>(RosBody{subscription.registered, {cdr.begin(), cdr.end()}, call}),
       now});
}

void RosHub::report(Severity severity, const std::string& name, const std::string& topic,
                    const std::string& text) {
  const Event event{runtime_.clock().now(), "ros", severity, name, text};
  if (name.ends_with("_mismatch")) {
    const std::lock_guard lock(mutex_);
    problems_[topic] = event;
  }
  runtime_.journal().record_rarely(event, text);
}

}  // namespace reins
