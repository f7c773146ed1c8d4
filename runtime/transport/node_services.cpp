#include <algorithm>
#include <future>

#include <reins/runtime/host/scheduling.hpp>
#include <reins/runtime/ros/type.hpp>
#include <reins/runtime/transport/node_services.hpp>
#include <reins/runtime/transport/ros_parameters.hpp>

namespace reins::ros {
namespace {

constexpr Duration log_period = 100ms;
/// Just over the time for which a command may wait for its actor.
constexpr Duration set_limit = 2100ms;
/// Enough to name every setting many times. It bounds the queue's memory, and the size of an answer.
constexpr std::size_t max_request_bytes = 128 << 10;

constexpr std::array service_names{"~/list_parameters",     "~/get_parameters",
                                   "~/get_parameter_types", "~/describe_parameters",
                                   "~/set_parameters",      "~/set_parameters_atomically"};
constexpr const char* events_topic = "/parameter_events";
constexpr const char* log_topic = "/rosout";

builtin_interfaces::Time as_stamp(Duration since_epoch) {
  return {static_cast<std::int32_t>(since_epoch / 1s),
          static_cast<std::uint32_t>((since_epoch % 1s).count())};
}

}  // namespace

NodeServices::NodeServices(Node node, Link& link, const Clock& clock, bool publishes)
    : node_(std::move(node)), link_(link), clock_(clock), parameters_(std::make_unique<Parameters>()) {
  serve<rcl_interfaces::ListParameters>(service_names[0]);
  serve<rcl_interfaces::GetParameters>(service_names[1]);
  serve<rcl_interfaces::GetParameterTypes>(service_names[2]);
  serve<rcl_interfaces::DescribeParameters>(service_names[3]);
  serve<rcl_interfaces::SetParameters>(service_names[4]);
  serve<rcl_interfaces::SetParametersAtomically>(service_names[5]);
  if (publishes) {
    events_ =
        link_.advertise({node_.resolve(events_topic), type_of<rcl_interfaces::ParameterEvent>().name}, false);
  }
}

NodeServices::~NodeServices() = default;

bool NodeServices::has_name(const Node& node, const std::string& name) {
  const auto is_it = [&](const char* own) { return node.resolve(own) == name; };
  return is_it(events_topic) || is_it(log_topic) || std::ranges::any_of(service_names, is_it);
}

template <class Service>
void NodeServices::serve(const std::string& name) {
  const auto answer = [this](Link::CallId call, const Bytes& request) {
    typename Service::Response response;
    try {
      response = parameters_->answer(decode<typename Service::Request>(request));
    } catch (const BadMessage&) {
      // An empty answer is how ROS's own nodes refuse.
    }
    link_.reply(call, encode(response));
  };
  link_.serve({node_.resolve(name), type_of<Service>().name, {.depth = max_open_calls}},
              [this, answer](Link::CallId call, std::span<const std::uint8_t> cdr) {
                Bytes request = cdr.size() <= max_request_bytes ? Bytes(cdr.begin(), cdr.end()) : Bytes();
                const std::lock_guard lock(mutex_);
                if (calls_.size() == max_open_calls) {
                  calls_.pop_front();
                }
                calls_.emplace_back([=, request = std::move(request)] { answer(call, request); });
                has_work_.notify_one();
              });
}

void NodeServices::relay(const Journal& journal, bool from_start) {
  if (!events_) {
    return;
  }
  journal_ = &journal;
  if (!from_start) {
    journal.since(events_seen_);
  }
  rosout_ = link_.advertise({.name = node_.resolve(log_topic),
                             .type = type_of<rcl_interfaces::Log>().name,
                             .qos = {.transient_local = true, .depth = 1000},
                             .lifespan = 10s},
                            false);
}

void NodeServices::show(std::vector<Parameter> settings, Tuning tuning) {
  const std::lock_guard lock(mutex_);
  next_settings_ = std::move(settings);
  tuning_ = std::move(tuning);
}

void NodeServices::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    work_in_the_background();  // It would inherit the links' real-time priority.
    work(stop);
  });
}

void NodeServices::work(const std::stop_token& stop) {
  do {
    std::unique_lock lock(mutex_);
    has_work_.wait_for(lock, stop, log_period, [this] { return !calls_.empty(); });
    const std::deque<Job> calls = std::exchange(calls_, {});
    lock.unlock();
    refresh();
    for (const Job& call : calls) {
      if (!stop.stop_requested()) {
        call();
        refresh();
      }
    }
    send_log();
  } while (!stop.stop_requested());
}

Answer NodeServices::set(Actor::Words words) {
  const auto promise = std::make_shared<std::promise<Answer>>();
  std::future<Answer> answer = promise->get_future();
  if (const std::lock_guard lock(mutex_); !next_settings_) {
    tuning_.set(std::move(words), [promise](const Answer& given) { promise->set_value(given); });
  } else {
    return {false, "the vehicle has just been swapped; try again"};
  }
  return answer.wait_for(set_limit) == std::future_status::ready
             ? answer.get()
             : Answer{false, "the tuner has not answered; see `reins ctl actors`"};
}

void NodeServices::refresh() {
  std::unique_lock lock(mutex_);
  auto settings = tuning_.news ? tuning_.news() : std::nullopt;
  auto shown = std::exchange(next_settings_, {});
  if (!settings) {
    settings = std::move(shown);
  }
  if (!settings) {
    return;
  }
  Parameters::Tunables tunables = tuning_.keys;
  lock.unlock();
  const Parameters before = std::exchange(
      *parameters_, Parameters(*settings, std::move(tunables), std::bind_front(&NodeServices::set, this)));
  rcl_interfaces::ParameterEvent event = parameters_->changes_since(before);
  if (events_ && !(event.new_parameters.empty() && event.changed_parameters.empty() &&
                   event.deleted_parameters.empty())) {
    event.stamp = as_stamp(clock_.stamp(clock_.now()));
    event.node = node_.full_name();
    link_.publish(*events_, encode(event));
  }
}

void NodeServices::send_log() {
  if (!rosout_) {
    return;
  }
  std::string logger = node_.full_name().substr(1);
  std::ranges::replace(logger, '/', '.');
  for (const Event& event : journal_->since(events_seen_)) {
    if (event.severity != Severity::debug) {
      const auto level = static_cast<std::uint8_t>(10 + 10 * static_cast<int>(event.severity));
      link_.publish(*rosout_, encode(rcl_interfaces::Log{.stamp = as_stamp(clock_.stamp(event.time)),
                                                         .level = level,
                                                         .name = logger,
                                                         .msg = event.actor + ": " + event.text,
                                                         .function = event.name}));
    }
  }
}

}  // namespace reins::ros
