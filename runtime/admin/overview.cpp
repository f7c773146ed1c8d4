// What the web page draws.

#include <algorithm>
#include <set>

#include <reins/runtime/admin/reading.hpp>
#include <reins/runtime/admin/views.hpp>

namespace reins::views {
namespace {

/// The earlier actors of the command path whose output an actor reads.
std::set<std::string> feeders_of(Runtime& runtime, const Context& actor) {
  std::set<std::string> feeders;
  for (const Input& input : actor.inputs()) {
    const Context* writer = writer_of(runtime, input);
    if (writer != nullptr && writer->index() < actor.index() && writer->lane().on_command_path) {
      feeders.insert(writer->name());
    }
  }
  return feeders;
}

/// The drivers, which read the approval; with no supervisor in this process, the command lane.
bool ends_the_path(const Context& actor, const Channel* approval) {
  if (approval == nullptr) {
    return actor.lane().name == lanes::command.name;
  }
  return actor.lane().on_command_path && std::ranges::count(approval->readers(), &actor, &Input::owner) > 0;
}

/// Every actor. Those `on_path` are the drivers and all that feeds them.
Json stages_of(Runtime& runtime) {
  const Channel* approval = find_channel(runtime, "approval");
  std::set<std::string> feeding;
  boost::json::array stages;
  for (auto actor = runtime.actors().rbegin(); actor != runtime.actors().rend(); ++actor) {
    const bool on_path = feeding.contains(actor->name()) || ends_the_path(*actor, approval);
    const std::set<std::string> feeders = on_path ? feeders_of(runtime, *actor) : std::set<std::string>();
    feeding.insert(feeders.begin(), feeders.end());
    Json shown = boost::json::object();
    actor->snapshot().write(shown, Shown::in_status);
    stages.push_back({{"name", actor->name()},
                      {"health", name_of(actor->condition(runtime.clock().now()))},
                      {"on_path", on_path},
                      {"after", json_of(feeders)},
                      {"shown", std::move(shown)}});
  }
  std::reverse(stages.begin(), stages.end());
  return stages;
}

Json field_of(const Json& message, const std::string& path) {
  const Json* value = find_field(message, path);
  return value != nullptr ? *value : Json();
}

/// Null for a demand that has no such quantity, as pedals have no speed.
Json demanded(const Json& request, const std::string& quantity) {
  const Json motion = field_of(request, "demand.motion." + quantity);
  return motion.is_null() ? field_of(request, "demand.stop." + quantity) : motion;
}

/// What a hung supervisor last approved must not pass for the present.
Json approval_in_force(Runtime& runtime) {
  Json approval = latest_on(runtime, "approval");
  const Json deadline = field_of(approval, "lease.deadline");
  if (deadline.is_double() && deadline.get_double() < to_seconds(runtime.clock().now())) {
    return {{"decision", "expired"}};
  }
  return approval;
}

Json pose_in(const Json& stages) {
  for (const Json& stage : stages.get_array()) {
    if (const Json* pose = find_field(stage, "shown.pose")) {
      return *pose;
    }
  }
  return nullptr;
}

}  // namespace

Json overview(Runtime& runtime) {
  const Json request = latest_on(runtime, "request");
  const Json approval = approval_in_force(runtime);
  const auto compared = [&](const std::string& quantity, Json measured) {
    return Json{{"requested", demanded(request, quantity)},
                {"approved", demanded(field_of(approval, "request"), quantity)},
                {"measured", std::move(measured)}};
  };
  const Json stages = stages_of(runtime);
  return {{"name", runtime.name()},
          {"t", to_seconds(runtime.clock().now())},
          {"decision", field_of(approval, "decision")},
          {"why", why(runtime)},
          {"speed_mps", compared("speed_mps", field_of(latest_on(runtime, "speed"), "mps"))},
          {"tire_angle_rad", compared("tire_angle_rad", field_of(latest_on(runtime, "tire_angle"), "rad"))},
          {"pose", pose_in(stages)},
          {"wheelbase_m", setting_of(runtime, "geometry.wheelbase_m")},
          {"sources", sources(runtime)},
          {"actors", stages}};
}

}  // namespace reins::views
