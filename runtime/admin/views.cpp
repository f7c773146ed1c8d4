#include <algorithm>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <unistd.h>

#include <reins/runtime/admin/views.hpp>
#include <reins/runtime/host/runtime.hpp>

namespace reins::views {
namespace {

Json value_of(const MessageType& type, const Envelope& envelope) {
  Json json;
  if (envelope.body) {
    type.write_json(json, envelope.body.get());
  }
  return json;
}

Json age_of(const Envelope& envelope, Time now) {
  return envelope.body ? Json(to_seconds(now - envelope.arrived)) : Json();
}

boost::json::object summary_of(const Context& actor, Time now) {
  std::uint64_t dropped = 0;
  for (const Input& input : actor.inputs()) {
    dropped += actor.inbox().stats(input).dropped;
  }
  const Context::Counters& counters = actor.counters();
  return {{"name", actor.name()},
          {"lane", actor.lane().name},
          {"health", name_of(actor.condition(now))},
          {"handled", counters.handled.load()},
          {"queue", actor.inbox().backlog().size},
          {"drops", dropped},
          {"longest_handler_s", to_seconds(counters.longest_handler.load())},
          {"restarts", counters.restarts.load()}};
}

Json inputs_of(const Context& actor, Time now) {
  boost::json::array inputs;
  for (const Input& input : actor.inputs()) {
    const InputStats stats = actor.inbox().stats(input);
    inputs.push_back({{"name", input.spec.name},
                      {"received", stats.received},
                      {"dropped", stats.dropped},
                      {"refused", stats.refused},
                      {"age_s", age_of(stats.last, now)},
                      {"latest", value_of(*input.spec.type, stats.last)}});
  }
  return inputs;
}

Json outputs_of(Runtime& runtime, const Context& actor, Time now) {
  boost::json::array outputs;
  for (const Channel& channel : runtime.bus().channels()) {
    if (std::ranges::count(channel.writers(), actor.name()) > 0) {
      const Channel::Traffic traffic = channel.traffic();
      outputs.push_back({{"name", channel.name()},
                         {"sent", traffic.count},
                         {"age_s", age_of(traffic.last, now)},
                         {"latest", value_of(channel.type(), traffic.last)}});
    }
  }
  return outputs;
}

}  // namespace

Json status(Runtime& runtime) {
  const Time now = runtime.clock().now();
  boost::json::array troubles;
  boost::json::object state;
  for (const Context& actor : runtime.actors()) {
    if (const Condition condition = actor.condition(now);
        condition == Condition::hung || condition == Condition::dead) {
      troubles.emplace_back(actor.name() + " is " + name_of(condition));
    }
    Json shown = boost::json::object();
    actor.snapshot().write(shown, Shown::in_status);
    if (!shown.get_object().empty()) {
      state[actor.name()] = std::move(shown);
    }
  }
  return {{"name", runtime.name()},
          {"pid", getpid()},
          {"uptime_s", to_seconds(now)},
          {"listen_only", runtime.options().listen_only},
          {"actors", runtime.actors().size()},
          {"troubles", troubles},
          {"state", state}};
}

Json actors(Runtime& runtime) {
  boost::json::array rows;
  for (const Context& actor : runtime.actors()) {
    rows.push_back(summary_of(actor, runtime.clock().now()));
  }
  return rows;
}

Json inspect(Runtime& runtime, std::string_view name) {
  const Context& actor = runtime.actor(name);
  const Time now = runtime.clock().now();
  boost::json::object view = summary_of(actor, now);
  actor.snapshot().write(view["state"] = boost::json::object(), Shown::in_inspect);
  boost::json::object parameters;
  for (const Parameter& parameter : runtime.config().parameters()) {
    if (parameter.key.starts_with(actor.name() + ".")) {
      parameters[parameter.key] = boost::json::parse(parameter.value);
    }
  }
  view["parameters"] = std::move(parameters);
  view["inputs"] = inputs_of(actor, now);
  view["outputs"] = outputs_of(runtime, actor, now);
  return view;
}

Json events(Runtime& runtime) {
  Json json;
  to_json(json, runtime.journal().recent());
  return json;
}

}  // namespace reins::views
