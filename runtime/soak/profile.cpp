#include <fmt/core.h>

#include <reins/runtime/config/node.hpp>
#include <reins/runtime/host/runtime.hpp>
#include <reins/runtime/soak/profile.hpp>
#include <reins/runtime/transport/can_bus.hpp>
#include <reins/runtime/transport/ros_hub.hpp>

namespace reins::soak {
namespace {

constexpr Range any_number{-1e12, 1e12};

void mark_unread(ConfigNode& node) {
  node.read = false;
  for (ConfigNode& child : node.children) {
    mark_unread(child);
  }
}

// The runtime passes over the table, so it is read from a copy that still refuses unknown keys.
ConfigNode soak_table(const Config& config) {
  ConfigNode root = config.document();
  std::erase_if(root.children, [](const ConfigNode& child) { return child.key != "soak"; });
  if (root.children.empty()) {
    throw BadInput(fmt::format("{} has no table [soak], which says how to drive it: see docs/soak.md",
                               config.file().string()));
  }
  mark_unread(root);
  return root;
}

Probe read_probe(const Settings& table, Runtime& runtime) {
  Probe probe{table.text("bus", required, "a CAN bus of the configuration")};
  const CanBus* bus = table.citing("bus", [&] { return &runtime.can_bus(probe.bus); });
  const std::string frame = table.text("frame", required, "its name in the bus's database");
  probe.layout = table.citing("frame", [&] { return &bus->database().frame(frame); });
  const auto signal = [&](const char* key) -> const can::Signal* {
    const auto name = table.optional_text(key, "one of that frame's signals");
    return name ? table.citing(key, [&] { return &probe.layout->signal(*name); }) : nullptr;
  };
  probe.signal = signal("signal");
  probe.enabled = signal("enabled");
  return probe;
}

std::vector<Condition> read_conditions(const Settings& soak, const char* key, Runtime& runtime) {
  std::vector<Condition> conditions;
  for (const Settings& table : soak.tables(key)) {
    conditions.push_back({read_probe(table, runtime),
                          table.number("min", any_number.min, any_number, "the least"),
                          table.number("max", any_number.max, any_number, "the most"),
                          table.duration("lasts_s", 100ms, {0.001, 60}, "for how long one frame counts")});
  }
  return conditions;
}

std::vector<boost::json::object> read_sends(const Settings& parent, const char* key) {
  std::vector<boost::json::object> sends;
  for (const Settings& table : parent.tables(key)) {
    table.optional_number("at_s", {0, 3600}, "from the episode's start");
    table.optional_number("until_s", {0, 3600}, "from the episode's start");
    auto& send = sends.emplace_back();
    for (const std::string& name : table.keys()) {
      send[name] = table.json(name, "as in a scenario");
    }
    if (const Json* others = send.if_contains("or");
        others != nullptr && (!others->is_array() || others->get_array().empty())) {
      table.refuse("or", "expected a list of frames or messages");
    }
  }
  return sends;
}

Commander read_commander(const Settings& table, Runtime& runtime) {
  const std::string topic = table.text("topic", required, "where its commands go");
  Commander commander{.topic = table.citing("topic", [&] { return runtime.ros().node().resolve(topic); }),
                      .type = table.text("type", required, "of its commands"),
                      .message = table.text("message", required, "a command in TOML, with $speed and $steer"),
                      .speed_field = table.text("speed_field", required, "where $speed lands"),
                      .least = table.number("least", required, {0.001, 100}, "the least $speed that drives"),
                      .most = table.number("most", required, {0.001, 100}, "the highest $speed"),
                      .reverses = table.flag("reverses", false, "whether a negative $speed drives backwards"),
                      .timeout = table.duration("timeout_s", required, {0.01, 60}, "the promised time-out"),
                      .latches = table.flag("latches", false, "whether the time-out latches a stop")};
  if (ros::find_type(commander.type) == nullptr) {
    table.refuse("type", "is unknown" + did_you_mean(commander.type, ros::type_names()));
  }
  if (table.has("passed_on")) {
    commander.passed_on = read_probe(table.table("passed_on"), runtime);
  }
  return commander;
}

}  // namespace

std::optional<double> Probe::read(const std::string& on_bus, const can::Frame& frame) const {
  if (frame.id != layout->id || (signal != nullptr && frame.size < layout->size) || on_bus != bus) {
    return std::nullopt;
  }
  const bool is_on = signal != nullptr && (enabled == nullptr || enabled->read(frame) != 0);
  return is_on ? signal->read(frame) : 0;
}

Profile::Profile(Runtime& runtime) {
  Config copy(soak_table(runtime.config()), runtime.config().file());
  const Settings soak = copy.root().table("soak");
  start = soak.duration("start_s", 1s, {0, 3600}, "when the first episode begins");
  opening = soak.duration("opening_s", required, {1, 3600}, "by when an episode's opening has it driving");
  for (const std::string& name : soak.table("drivers").keys()) {
    const Settings table = soak.table("drivers").table(name);
    Driver& driver = drivers.emplace_back(Driver{read_sends(soak, "opening")});
    std::ranges::copy(read_sends(table, "opening"), std::back_inserter(driver.opening));
    if (table.has("topic")) {
      driver.commander = read_commander(table, runtime);
    }
  }
  meddling = read_sends(soak, "meddling");
  for (const Settings& table : soak.tables("propulsion")) {
    table.text("signal", required, "the signal that drives");
    propulsion.push_back(
        {read_probe(table, runtime),
         table.optional_number("per_mps", {1e-6, 1e9}, "of a speed setpoint: its value at 1 m/s")});
  }
  braking = read_conditions(soak, "braking", runtime);
  authority = read_conditions(soak, "authority", runtime);
  readiness = read_conditions(soak, "readiness", runtime);
  person = read_conditions(soak, "person", runtime);
  takeover = read_conditions(soak, "takeover", runtime);
  handover = read_conditions(soak, "handover", runtime);
  copy.finish();
  if (drivers.empty() || propulsion.empty()) {
    soak.refuse(drivers.empty() ? "drivers" : "propulsion", "needs at least one entry");
  }
  if (!handover.empty() && handover.size() != 2) {
    soak.refuse("handover", "needs two entries: from and to");
  }
}

}  // namespace reins::soak
