#include "session.hpp"

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>

#include <fmt/format.h>

namespace reins::zenoh {
namespace {

constexpr std::uint64_t heartbeat_period_ms = 500;
constexpr std::uint64_t call_timeout_ms = 3'600'000;

/// Zenoh loses messages while its routes change. As in rmw_zenoh, a latched one is then fetched again.
bool is_recovered(const ros::Qos& qos) { return qos.transient_local && qos.reliable; }

std::string text_of(const z_loaned_string_t* text) { return {z_string_data(text), z_string_len(text)}; }

/// Empty if there are none, or more than a link takes.
Bytes bytes_of(const z_loaned_bytes_t* bytes) {
  if (bytes == nullptr || z_bytes_len(bytes) > ros::max_body_bytes) {
    return {};
  }
  Bytes copy(z_bytes_len(bytes));
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  z_bytes_reader_read(&reader, copy.data(), copy.size());
  return copy;
}

struct Payload : Owned<z_owned_bytes_t> {
  explicit Payload(std::span<const std::uint8_t> bytes) {
    z_bytes_copy_from_buf(&value, bytes.data(), bytes.size());
  }
};

struct Key {
  explicit Key(const std::string& text) {
    check(z_view_keyexpr_from_str(&view, text.c_str()), "use the key " + text);
  }
  const z_loaned_keyexpr_t* get() const { return z_loan(view); }

  z_view_keyexpr_t view{};
};

}  // namespace

void check(z_result_t result, std::string_view what) {
  if (result != Z_OK) {
    z_view_string_t error;
    zc_get_last_error(&error);
    const std::string why = text_of(z_loan(error));
    // The rest is a place in Zenoh's source.
    throw std::runtime_error(fmt::format("Zenoh cannot {}: {}", what, why.substr(0, why.find(" at /"))));
  }
}

void Publisher::put(std::span<const std::uint8_t> payload, std::span<const std::uint8_t> attachment) const {
  Payload body(payload);
  Payload attached(attachment);
  ze_advanced_publisher_put_options_t options;
  ze_advanced_publisher_put_options_default(&options);
  options.put_options.attachment = z_move(attached.value);
  ze_advanced_publisher_put(z_loan(publisher_.value), z_move(body.value), &options);
}

Bytes Query::payload() const { return bytes_of(z_query_payload(z_loan(query_.value))); }

Bytes Query::attachment() const { return bytes_of(z_query_attachment(z_loan(query_.value))); }

void Query::reply(const std::string& key, std::span<const std::uint8_t> payload,
                  std::span<const std::uint8_t> attachment) const {
  Payload body(payload);
  Payload attached(attachment);
  z_query_reply_options_t options;
  z_query_reply_options_default(&options);
  options.attachment = z_move(attached.value);
  z_query_reply(z_loan(query_.value), Key(key).get(), z_move(body.value), &options);
}

/// Closing a session does not wait for the callbacks that are running; closing this does.
struct Session::Gate {
  std::shared_mutex mutex;
  bool open = true;
};

template <class Closure, class Argument>
Closure Session::closure(std::function<void(Argument*)> callback) const {
  struct Context {
    /// Zenoh hands this from thread to thread where TSan cannot follow. So each reads this first, and writes
    /// it last.
    std::atomic<bool> made;
    std::shared_ptr<Gate> gate;
    std::function<void(Argument*)> callback;
  };
  const auto call = [](Argument* argument, void* pointer) {
    Context& context = *static_cast<Context*>(pointer);
    context.made.wait(false);
    if (const std::shared_lock lock(context.gate->mutex); context.gate->open) {
      context.callback(argument);
    }
    context.made.exchange(true);
  };
  const auto drop = [](void* pointer) {
    const std::unique_ptr<Context> context(static_cast<Context*>(pointer));
    context->made.wait(false);
  };
  auto* context = new Context{false, gate_, std::move(callback)};
  context->made = true;
  Closure result;
  z_closure(&result, +call, +drop, context);
  return result;
}

Session::Session(Owned<z_owned_config_t>& config) : gate_(std::make_shared<Gate>()) {
  check(z_open(&session_.value, z_move(config.value), nullptr), "open a session");
}

Session::~Session() {
  const std::lock_guard lock(gate_->mutex);
  gate_->open = false;
}

std::string Session::id() const {
  const z_id_t id = z_info_zid(z_loan(session_.value));
  Owned<z_owned_string_t> text;
  z_id_to_string(&id, &text.value);
  return text_of(z_loan(text.value));
}

bool Session::has_router() const {
  bool found = false;
  auto note = closure<z_owned_closure_zid_t, const z_id_t>([&](const z_id_t*) { found = true; });
  z_info_routers_zid(z_loan(session_.value), z_move(note));
  return found;
}

const Publisher& Session::declare_publisher(const std::string& key, const ros::Qos& qos) {
  ze_advanced_publisher_options_t options;
  ze_advanced_publisher_options_default(&options);
  options.publisher_options.congestion_control = Z_CONGESTION_CONTROL_DROP;
  options.publisher_options.reliability = qos.reliable ? Z_RELIABILITY_RELIABLE : Z_RELIABILITY_BEST_EFFORT;
  options.publisher_options.is_express = true;  // Never wait for a batch to fill.
  if (qos.transient_local) {
    ze_advanced_publisher_cache_options_default(&options.cache);
    options.cache.max_samples = qos.depth;
    options.publisher_detection = true;
  }
  if (is_recovered(qos)) {
    options.sample_miss_detection = {true, ZE_ADVANCED_PUBLISHER_HEARTBEAT_MODE_SPORADIC,
                                     heartbeat_period_ms};
  }
  Publisher& publisher = publishers_.emplace_back();
  check(ze_declare_advanced_publisher(z_loan(session_.value), &publisher.publisher_.value, Key(key).get(),
                                      &options),
        "publish " + key);
  return publisher;
}

void Session::declare_subscriber(const std::string& key, const ros::Qos& qos, OnSample on_sample,
                                 std::function<void()> on_too_large) {
  ze_advanced_subscriber_options_t options;
  ze_advanced_subscriber_options_default(&options);
  options.subscriber_options.allowed_origin = Z_LOCALITY_REMOTE;
  if (qos.transient_local) {
    ze_advanced_subscriber_history_options_default(&options.history);
    options.history.detect_late_publishers = true;
    options.history.max_samples = qos.depth;
  }
  if (is_recovered(qos)) {
    options.recovery = {true, {.is_enabled = true, .periodic_queries_period_ms = 0}};  // On heartbeats.
  }
  const Key checked(key);
  auto deliver = closure<z_owned_closure_sample_t, z_loaned_sample_t>(
      [on_sample = std::move(on_sample), on_too_large = std::move(on_too_large)](z_loaned_sample_t* sample) {
        if (z_bytes_len(z_sample_payload(sample)) > ros::max_body_bytes) {
          on_too_large();
        } else if (const Bytes body = bytes_of(z_sample_payload(sample)); !body.empty()) {
          on_sample(body, bytes_of(z_sample_attachment(sample)));
        }
      });
  check(ze_declare_background_advanced_subscriber(z_loan(session_.value), checked.get(), z_move(deliver),
                                                  &options),
        "subscribe to " + key);
}

void Session::declare_queryable(const std::string& key,
                                std::function<void(std::unique_ptr<Query>)> on_query) {
  z_queryable_options_t options;
  z_queryable_options_default(&options);
  options.complete = true;  // ROS's clients ask no others.
  const Key checked(key);
  auto deliver = closure<z_owned_closure_query_t, z_loaned_query_t>(
      [on_query = std::move(on_query)](z_loaned_query_t* query) {
        on_query(std::make_unique<Query>(query));
      });
  check(z_declare_background_queryable(z_loan(session_.value), checked.get(), z_move(deliver), &options),
        "serve " + key);
}

void Session::set_token(const std::string& key, bool alive) {
  if (!alive) {
    tokens_.erase(key);
  } else if (!tokens_.contains(key)) {
    check(z_liveliness_declare_token(z_loan(session_.value), &tokens_[key].value, Key(key).get(), nullptr),
          "declare " + key);
  }
}

void Session::get(const std::string& key, std::span<const std::uint8_t> payload,
                  std::span<const std::uint8_t> attachment, ros::Link::OnMessage on_reply) const {
  Payload body(payload);
  Payload attached(attachment);
  z_get_options_t options;
  z_get_options_default(&options);
  options.target = Z_QUERY_TARGET_ALL_COMPLETE;
  options.consolidation = z_query_consolidation_none();
  options.timeout_ms = call_timeout_ms;
  options.payload = z_move(body.value);
  options.attachment = z_move(attached.value);
  auto deliver = closure<z_owned_closure_reply_t, z_loaned_reply_t>(
      [on_reply = std::move(on_reply)](z_loaned_reply_t* reply) {
        if (z_reply_is_ok(reply)) {
          on_reply(bytes_of(z_sample_payload(z_reply_ok(reply))));
        }
      });
  check(z_get(z_loan(session_.value), Key(key).get(), "", z_move(deliver), &options), "call " + key);
}

void Session::watch_tokens(const std::string& key, std::function<void(const std::string&, bool)> on_change) {
  z_liveliness_subscriber_options_t options;
  z_liveliness_subscriber_options_default(&options);
  options.history = true;
  const Key checked(key);
  auto deliver = closure<z_owned_closure_sample_t, z_loaned_sample_t>(
      [on_change = std::move(on_change)](z_loaned_sample_t* sample) {
        z_view_string_t token;
        z_keyexpr_as_view_string(z_sample_keyexpr(sample), &token);
        on_change(text_of(z_loan(token)), z_sample_kind(sample) == Z_SAMPLE_KIND_PUT);
      });
  check(z_liveliness_declare_background_subscriber(z_loan(session_.value), checked.get(), z_move(deliver),
                                                   &options),
        "watch " + key);
}

}  // namespace reins::zenoh
