#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include <reins/actors/autoware/actors.hpp>
#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/ros/msg/autoware_vehicle_msgs.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::autoware {
namespace {

using autoware_vehicle_msgs::HazardLightsCommand;
using autoware_vehicle_msgs::TurnIndicatorsCommand;

std::string_view message_of(ControlType type) {
  return type == ControlType::flag     ? std_msgs::Bool::ros_name
         : type == ControlType::number ? std_msgs::Float64::ros_name
                                       : std_msgs::String::ros_name;
}

/// A control's command as it would be typed at the console.
std::string word_in(ControlType type, Cdr cdr) {
  return type == ControlType::flag     ? (ros::decode<std_msgs::Bool>(cdr).data ? "on" : "off")
         : type == ControlType::number ? fmt::to_string(ros::decode<std_msgs::Float64>(cdr).data)
                                       : ros::decode<std_msgs::String>(cdr).data;
}

void publish_report(const RawPublisher& publisher, const Accessory& control, double value) {
  const auto publish = [&]<class T>(const T& report) { publisher.publish(ros::shape_of<T>, &report); };
  if (control.type == ControlType::number) {
    publish(std_msgs::Float64{value});
  } else if (const std::string name = control.name_of(value); control.type == ControlType::flag) {
    publish(std_msgs::Bool{name != "off"});
  } else {
    publish(std_msgs::String{name.empty() ? "unknown" : name});
  }
}

/// Throws BadInput.
double value_of(const Accessory& control, const std::string& word) {
  if (control.type == ControlType::number) {
    double value = std::nan("");
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, value).ptr == end && value >= control.range.min &&
        value <= control.range.max) {
      return value;
    }
    throw BadInput(fmt::format("{} takes a number from {} to {}, not '{:.40}'", control.name,
                               control.range.min, control.range.max, word));
  }
  std::vector<std::string> names;
  for (const auto& [name, value] : control.values) {
    if (name == word) {
      return value;
    }
    names.push_back(name);
  }
  throw BadInput(fmt::format("{} takes one of {}, not '{:.40}'", control.name, fmt::join(names, ", "), word));
}

/// Passes commands for the lights and for `[controls]` on to the driver, and reports on those controls.
class Accessories : public Actor {
  Features features_;
  const Engagement& engagement_ = latest(topics::engagement);
  const Approval& approval_ = latest(topics::approval);
  const Speed& speed_ = latest(topics::speed);
  const VehicleState& state_ = latest(
      topics::vehicle_state, [this] { state_at_ = arrival(); }, Writer::optional);
  Output<Lights> chosen_lights_ = output(topics::chosen_lights);
  Output<AccessoryCommand> command_ = output(topics::accessory_command);
  Output<std::string> missing_feature_ = output(topics::missing_feature);
  std::map<std::size_t, RawPublisher> publishers_;  ///< By the index of their control.

 public:
  Accessories(Context& context, Features features) : Actor(context), features_(std::move(features)) {
    subscribe_to_lights();
    for (std::size_t index = features_.doors(); index < features_.accessories.size(); ++index) {
      add_control(index);
    }
    for (const auto& [name, type] : common_controls) {
      if (!features_.has_control(name)) {
        const RosTopic topic = command_topic(settings(), fmt::format("{}_topic", name), name);
        subscribe_raw(*this, topic, message_of(type),
                      [this, missing = std::string(name)](Cdr) { missing_feature_(missing); });
      }
    }
    on_command("control", "set a control, such as `control horn on`",
               [this](const Words& words) { return set_by_name(words); });
    every(100ms, [this] { report_controls(); });
  }

 private:
  RosTopic command_topic(const Settings& table, std::string_view key, std::string_view name) const {
    return ros_topic(*this, table, key, fmt::format("/control/command/{}_cmd", name), qos::newest,
                     "the topic of its commands");
  }

  void subscribe_to_lights() {
    subscribe<TurnIndicatorsCommand>(
        *this, command_topic(settings(), "turn_indicators_topic", "turn_indicators"),
        [this](const auto& message) { indicate(message.command); }, {.past = Past::heard});
    subscribe<HazardLightsCommand>(*this, command_topic(settings(), "hazard_lights_topic", "hazard_lights"),
                                   [this](const auto& message) { flash(message.command); },
                                   {.past = Past::heard});
  }

  void indicate(std::uint8_t command) {
    const TurnSignal turn = command == TurnIndicatorsCommand::enable_left    ? TurnSignal::left
                            : command == TurnIndicatorsCommand::enable_right ? TurnSignal::right
                                                                             : TurnSignal::none;
    if (turn != TurnSignal::none && !features_.turn_indicators) {
      missing_feature_("turn_indicators");
    } else if (turn != lights_.turn) {
      lights_.turn = turn;
      chosen_lights_(lights_);
    }
  }

  void flash(std::uint8_t command) {
    const bool hazard = command == HazardLightsCommand::enable;
    if (hazard && !features_.hazard_lights) {
      missing_feature_("hazard_lights");
    } else if (hazard != lights_.hazard) {
      lights_.hazard = hazard;
      chosen_lights_(lights_);
    }
  }

  void add_control(std::size_t index) {
    const Accessory& control = features_.accessories[index];
    subscribe_raw(*this, command_topic(control.table, "topic", control.name), message_of(control.type),
                  [this, index, type = control.type](Cdr cdr) { set(index, word_in(type, cdr)); });
    const RosTopic status = ros_topic(*this, control.table, "report_topic",
                                      fmt::format("/vehicle/status/{}_status", control.name), qos::newest,
                                      "where its report goes");
    publishers_.emplace(index, RawPublisher(*this, status, message_of(control.type), Sharing::exclusive));
  }

  /// Throws BadInput.
  void set(std::size_t index, const std::string& word) {
    const Accessory& control = features_.accessories[index];
    const double value = value_of(control, word);
    const bool in_stop = stopped(approval_, now()) || std::holds_alternative<Stop>(approval_.request.demand);
    const bool weakens_stop = in_stop && control.is_handbrake() && control.name_of(value) != "on";
    if (const auto why =
            weakens_stop ? "a stop is in force" : control.why_refused(value, engagement_, speed_)) {
      throw BadInput(fmt::format("{} cannot be set to {}: {}", control.name, word, *why));
    }
    command_({index, value});
  }

  Answer set_by_name(const Words& words) try {
    if (words.size() != 2) {
      return {false, "usage: control NAME VALUE"};
    }
    for (const auto& [index, publisher] : publishers_) {
      if (features_.accessories[index].name == words[0]) {
        set(index, words[1]);
        return {true, fmt::format("{} is set to {}", words[0], words[1])};
      }
    }
    return {false, fmt::format("this vehicle has no control '{}'; `features` lists what it has", words[0])};
  } catch (const BadInput& error) {
    return {false, error.what()};
  }

  void report_controls() {
    for (const auto& [index, publisher] : publishers_) {
      const auto value =
          index < state_.accessories.size() ? state_.accessories[index].reported : std::nullopt;
      if (value && now() - state_at_ <= feedback_limit) {
        publish_report(publisher, features_.accessories[index], *value);
      }
    }
  }

  Lights& lights_ = kept<Lights>("lights");
  Time state_at_;
};

}  // namespace

void add_accessories(Vehicle& vehicle, const Features& features) {
  vehicle.add<Accessories>("accessories", lanes::command, features);
}

}  // namespace reins::autoware
