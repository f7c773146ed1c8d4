#include <cmath>

#include <reins/actors/autoware/parts.hpp>
#include <reins/actors/messages/chassis.hpp>
#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/ros/msg/autoware_vehicle_msgs.hpp>
#include <reins/runtime/ros/msg/tier4_vehicle_msgs.hpp>

namespace reins::autoware {
namespace {

namespace msgs = autoware_vehicle_msgs;
namespace tier4 = tier4_vehicle_msgs;

BOOST_DEFINE_ENUM_CLASS(ActuationFamily, both, tier4, autoware)

std::uint8_t code_of(Shift gear) {
  using Report = msgs::GearReport;
  constexpr std::array codes{Report::none,    Report::park,  Report::reverse,
                             Report::neutral, Report::drive, Report::low};
  return codes[static_cast<std::size_t>(gear)];
}

std::uint8_t code_of(Turn turn) {
  using Report = msgs::TurnIndicatorsReport;
  return turn == Turn::left    ? Report::enable_left
         : turn == Turn::right ? Report::enable_right
                               : Report::disable;
}

class Reports : public Actor {
 public:
  Reports(Context& context, const Features& features)
      : Actor(context), simulated_gears_(features.simulated_gears) {
    const auto family =
        settings().choice("actuation_type", ActuationFamily::both, "whose message reports the pedals");
    const RosTopic actuation = topic("actuation", "actuation_status");
    if (features.pedals && family != ActuationFamily::tier4) {
      actuation_report_.emplace(*this, actuation,
                                family == ActuationFamily::both ? Sharing::shared : Sharing::exclusive);
    }
    if (features.pedals && family != ActuationFamily::autoware) {
      actuation_status_.emplace(*this, actuation,
                                family == ActuationFamily::both ? Sharing::shared : Sharing::exclusive);
    }
    every(settings().duration("period_s", 25ms, {0.005, 0.1}, "between reports"), [this] { publish(); });
  }

 private:
  RosTopic topic(const std::string& key, const std::string& name) const {
    return ros_topic(*this, settings(), key + "_topic", "/vehicle/status/" + name, qos::newest,
                     "to Autoware");
  }

  void publish() {
    publish_mode();
    if (now() - state_at_ <= feedback_limit) {
      const std_msgs::Header header{stamp_of(*this, now()), frame_id_};
      publish_motion(header);
      publish_state(header);
    }
  }

  // The latch is looked at here too, since the lane that decides the mode may be what has hung.
  void publish_mode() {
    const Mode mode = stopped(approval_, now()) || mode_ == Mode::no_command ? Mode::not_ready : mode_;
    control_mode_.publish({stamp_of(*this, now()), static_cast<std::uint8_t>(mode)});
  }

  void publish_motion(const std_msgs::Header& header) {
    const double angle_rad = tire_angle_.rad.value_or(0);
    if (const auto mps = speed_.mps) {
      velocity_.publish({header, static_cast<float>(*mps), 0,
                         static_cast<float>(*mps * std::tan(angle_rad) / wheelbase_m_)});
    }
    if (tire_angle_.rad) {
      steering_.publish({header.stamp, static_cast<float>(angle_rad)});
    }
    const auto pedals = state_.pedals;
    // Autoware's converter needs the wheel's angle here to work out a variable gear ratio.
    const double steer = state_.steering_wheel_rad.value_or(angle_rad);
    if (pedals && actuation_report_) {
      actuation_report_->publish({header, {pedals->throttle, pedals->brake, steer}});
    }
    if (pedals && actuation_status_) {
      actuation_status_->publish({header, {pedals->throttle, pedals->brake, steer}});
    }
  }

  void publish_state(const std_msgs::Header& header) {
    using Hazard = msgs::HazardLightsReport;
    gear_.publish({header.stamp, code_of(simulated_gears_ ? chosen_gear_ : state_.gear)});
    turn_indicators_.publish({header.stamp, code_of(state_.lights.turn)});
    hazard_lights_.publish({header.stamp, state_.lights.hazard ? Hazard::enable : Hazard::disable});
    if (const auto rad = state_.steering_wheel_rad) {
      steering_wheel_.publish({header.stamp, static_cast<float>(*rad)});
    }
    if (const auto percent = state_.battery_percent) {
      battery_.publish({header.stamp, static_cast<float>(*percent)});
    }
  }

  bool simulated_gears_;
  double wheelbase_m_ = Geometry::read(settings("geometry")).wheelbase_m;
  std::string frame_id_ = settings().text("frame_id", "base_link", "of the velocity");

  const Mode& mode_ = latest(topics::control_mode, [this] { publish_mode(); });
  const Approval& approval_ = latest(topics::approval);
  const Speed& speed_ = latest(topics::speed);
  const TireAngle& tire_angle_ = latest(topics::tire_angle);
  const Shift& chosen_gear_ = latest(topics::chosen_gear);
  const VehicleState& state_ = latest(topics::vehicle_state, [this] { state_at_ = arrival(); });
  Time state_at_;

  Publisher<msgs::ControlModeReport> control_mode_{*this, topic("control_mode", "control_mode")};
  Publisher<msgs::VelocityReport> velocity_{*this, topic("velocity", "velocity_status")};
  Publisher<msgs::SteeringReport> steering_{*this, topic("steering", "steering_status")};
  Publisher<msgs::GearReport> gear_{*this, topic("gear", "gear_status")};
  Publisher<msgs::TurnIndicatorsReport> turn_indicators_{*this,
                                                         topic("turn_indicators", "turn_indicators_status")};
  Publisher<msgs::HazardLightsReport> hazard_lights_{*this, topic("hazard_lights", "hazard_lights_status")};
  Publisher<tier4::SteeringWheelStatusStamped> steering_wheel_{
      *this, topic("steering_wheel", "steering_wheel_status")};
  Publisher<tier4::BatteryStatus> battery_{*this, topic("battery", "battery_charge")};
  std::optional<Publisher<msgs::ActuationReportStamped>> actuation_report_;
  std::optional<Publisher<tier4::ActuationStatusStamped>> actuation_status_;
};

}  // namespace

void add_reports(Vehicle& vehicle, const Features& features) {
  vehicle.add<Reports>("reports", lanes::report, features);
}

}  // namespace reins::autoware
