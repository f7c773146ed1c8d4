#include <array>

#include <reins/actors/chassis/kinematics.hpp>
#include <reins/actors/messages/readings.hpp>
#include <reins/actors/motion/imu_heading.hpp>
#include <reins/actors/motion/odometry.hpp>
#include <reins/actors/motion/pose.hpp>
#include <reins/runtime/actor/swap.hpp>
#include <reins/runtime/ros/msg/nav_msgs.hpp>
#include <reins/runtime/ros/msg/tf2_msgs.hpp>

namespace reins {
namespace {

/// A speed that is older is not known.
constexpr Duration max_gap = 500ms;

using Covariance = std::array<double, 36>;

Covariance read_diagonal(const Settings& table, Settings::Key key, const std::vector<double>& usual) {
  const std::vector<double> variances =
      table.numbers(key, usual, {0, 1e12}, "the covariance's diagonal: x, y, z, roll, pitch, yaw");
  if (variances.size() != usual.size()) {
    table.refuse(key, "expected six numbers");
  }
  Covariance matrix{};
  for (std::size_t i = 0; i < variances.size(); ++i) {
    matrix[7 * i] = variances[i];
  }
  return matrix;
}

struct OdometryMemory {
  Pose pose;
  double left_m = 0;
  double right_m = 0;
};
BOOST_DESCRIBE_STRUCT(OdometryMemory, (), (pose, left_m, right_m))

/// /joint_states
class Joints {
 public:
  Joints(Actor& actor, const Geometry& geometry) : geometry_(geometry) {
    const Settings table = actor.settings();
    const auto wheels = [&](const std::string& side) {
      return table.texts(side + "_joints",
                         geometry.is_differential() ? Settings::Texts{side + "_wheel_joint"}
                                                    : Settings::Texts{"rear_" + side + "_wheel_joint",
                                                                      "front_" + side + "_wheel_joint"},
                         "the wheels of that side, as the robot's description names them");
    };
    const auto add = [this](const Settings::Texts& names) {
      state_.name.insert(state_.name.end(), names.begin(), names.end());
      return names.size();
    };
    left_joints_ = add(wheels("left"));
    right_joints_ = add(wheels("right"));
    if (!geometry.is_differential()) {
      steering_joints_ =
          add(table.texts("steering_joints", {"front_left_steering_joint", "front_right_steering_joint"},
                          "the names of the left and right steering joints, or one for both"));
    }
    if (steering_joints_ > 2) {
      table.refuse("steering_joints", "expected two names at most");
    }
    publisher_.emplace(
        actor,
        ros_topic(actor, table, "joints_topic", "/joint_states", qos::standard, "sensor_msgs/JointState"),
        Sharing::shared);
  }

  void publish(Stamp stamp, Sides travelled_m, Course course, double tire_angle_rad) {
    state_.header.stamp = stamp;
    state_.position.clear();
    state_.velocity.clear();
    const auto add = [this](std::size_t joints, double position, double velocity) {
      state_.position.insert(state_.position.end(), joints, position);
      state_.velocity.insert(state_.velocity.end(), joints, velocity);
    };
    const Sides mps = sides_of(course, geometry_.track_m);
    const double radius_m = geometry_.wheel_radius_m;
    add(left_joints_, travelled_m.left / radius_m, mps.left / radius_m);
    add(right_joints_, travelled_m.right / radius_m, mps.right / radius_m);
    if (steering_joints_ == 2) {
      const Sides angles = steered_wheels(geometry_, tire_angle_rad);
      add(1, angles.left, 0);
      add(1, angles.right, 0);
    } else {
      add(steering_joints_, tire_angle_rad, 0);
    }
    publisher_->publish(state_);
  }

 private:
  Geometry geometry_;
  std::size_t left_joints_ = 0;
  std::size_t right_joints_ = 0;
  std::size_t steering_joints_ = 0;
  sensor_msgs::JointState state_;
  std::optional<Publisher<sensor_msgs::JointState>> publisher_;
};

/// Adds up the vehicle's motion to a pose, and publishes /odom, /tf and /joint_states.
class OdometryPublisher : public Actor {
  Geometry geometry_;
  double lead_m_ = settings().number("lead_m", geometry_.lead_m(), {-20, 20},
                                     "how far the child frame is ahead of the driven axle");
  std::string frame_id_ = settings().text("frame_id", "odom", "the fixed frame");
  std::string child_frame_id_ = settings().text("child_frame_id", "base_link", "the vehicle's frame");
  Covariance pose_covariance_ =
      read_diagonal(settings(), "pose_covariance", {1e-4, 1e-4, 1e6, 1e6, 1e6, 3e-4});
  Covariance twist_covariance_ =
      read_diagonal(settings(), "twist_covariance", {4e-4, 1e-6, 1e6, 1e6, 1e6, 1e-4});
  Publisher<nav_msgs::Odometry> odometry_{
      *this, ros_topic(*this, settings(), "topic", "/odom", qos::standard, "nav_msgs/Odometry")};
  std::optional<Publisher<tf2_msgs::TFMessage>> tf_;
  std::optional<Joints> joints_;
  std::optional<ImuHeading> imu_;

 public:
  OdometryPublisher(Context& context, const OdometryOptions& options)
      : Actor(context), geometry_(options.geometry) {
    if (options.listen) {
      options.listen(*this, [this](const MotionSample& sample) {
        take(sample);
        publish(sample.time);
      });
    } else {
      follow_topics();
    }
    const RosTopic imu =
        ros_topic(*this, settings(), "imu_topic", "/imu_raw", qos::sensor, "sensor_msgs/Imu");
    const Duration imu_timeout = settings().duration(
        "imu_timeout_s", 200ms, {0.01, 10}, "after a longer gap in the IMU's messages, /odom goes silent");
    if (settings().choice("heading", options.has_imu ? "imu" : "steering", {"imu", "steering", "wheels"},
                          "where the heading comes from: an IMU, or else the vehicle's own sensors") ==
        "imu") {
      imu_.emplace(*this, imu, imu_timeout, memory_.pose.heading_rad);
    } else {
      settings().warn_unused({"imu_topic", "imu_qos", "imu_timeout_s"}, "odometry.heading is not \"imu\"");
    }
    const RosTopic tf =
        ros_topic(*this, settings(), "tf_topic", "/tf", {.depth = 100}, "the transform's topic");
    if (settings().flag("publish_tf", options.publishes_tf,
                        "turn it off if a filter publishes this transform")) {
      tf_.emplace(*this, tf, Sharing::shared);
    } else {
      settings().warn_unused({"tf_topic", "tf_qos"}, "odometry.publish_tf is false");
    }
    // An external world publishes the joints, and the simulator reads them.
    const Settings simulator = settings("simulator");
    const bool world_has_joints =
        simulator.has("world") && simulator.choice("world", "built_in", {"built_in", "external"},
                                                   "what moves the vehicle") == "external";
    if (settings().flag("publish_joints", !world_has_joints,
                        "turn it off if something else publishes these joints")) {
      joints_.emplace(*this, geometry_);
    }
    show("pose", memory_.pose, Shown::in_status);
  }

 private:
  void follow_topics() {
    const TireAngle& angle = latest(topics::tire_angle, {}, Writer::optional);
    on(topics::speed, [this, &angle, has_sensor = false](const Speed& speed) mutable {
      has_sensor |= angle.rad.has_value();
      const bool heading_is_known = angle.rad || !has_sensor || speed.yaw_rate_radps || imu_;
      take({arrival(), heading_is_known ? speed.mps : std::nullopt,
            speed.checked ? speed.distance_m : std::nullopt, speed.turned_rad, speed.yaw_rate_radps,
            angle.rad.value_or(0)});
    });
    every(settings().duration("period_s", 20ms, {0.002, 1}, "the time between messages"),
          [this] { publish(now()); });
  }

  Course course_in(const MotionSample& sample) const {
    const double mps = sample.speed_mps.value_or(0);
    return {mps, sample.yaw_rate_radps.value_or(mps * curvature_of(geometry_, sample.tire_angle_rad))};
  }

  bool is_known(const MotionSample& sample, Time at) const {
    return sample.speed_mps && at - sample.time <= max_gap && (!imu_ || imu_->is_known());
  }

  void take(const MotionSample& sample) {
    const MotionSample before = std::exchange(latest_, sample);
    if (!sample.speed_mps) {
      return;
    }
    // Counts bridge a time in which the speed was not known.
    const MotionSample counted = std::exchange(last_known_, sample);
    Course step =
        course_in(before).times(is_known(before, sample.time) ? to_seconds(sample.time - before.time) : 0);
    if (sample.distance_m && counted.distance_m) {
      step.speed_mps = *sample.distance_m - *counted.distance_m;
      step.yaw_rate_radps = before.yaw_rate_radps
                                ? step.yaw_rate_radps
                                : step.speed_mps * curvature_of(geometry_, counted.tire_angle_rad);
    }
    if (sample.turned_rad && counted.turned_rad) {
      step.yaw_rate_radps = *sample.turned_rad - *counted.turned_rad;
    }
    if (is_known(sample, sample.time)) {
      advance(memory_, step);
    }
  }

  /// `step` is a distance and an angle.
  void advance(OdometryMemory& memory, Course step) const {
    Pose& pose = memory.pose;
    pose.advance(step.speed_mps, imu_ ? imu_->heading_rad() : pose.heading_rad + step.yaw_rate_radps,
                 2 * lead_m_);
    const Sides sides = sides_of(step, geometry_.track_m);
    memory.left_m += sides.left;
    memory.right_m += sides.right;
  }

  void publish(Time at) {
    if (!is_known(latest_, at)) {
      return;
    }
    const Course course = course_in(latest_);
    OdometryMemory present = memory_;
    advance(present, course.times(to_seconds(at - latest_.time)));

    const std_msgs::Header header{stamp_of(*this, at), frame_id_};
    const geometry_msgs::Pose pose = present.pose.in_space();
    const double turn_radps = imu_ ? imu_->rate_radps() : course.yaw_rate_radps;
    odometry_.publish({header,
                       child_frame_id_,
                       {pose, pose_covariance_},
                       {twist_of(course.speed_mps, turn_radps, 2 * lead_m_), twist_covariance_}});
    if (tf_) {
      tf_->publish({{{header, child_frame_id_, {{pose.position.x, pose.position.y, 0}, pose.orientation}}}});
    }
    if (joints_) {
      joints_->publish(header.stamp, {present.left_m, present.right_m}, course, latest_.tire_angle_rad);
    }
  }

  OdometryMemory& memory_ = carried<OdometryMemory>(*this, "pose");
  MotionSample latest_;
  MotionSample last_known_;
};

}  // namespace

void add_odometry(Vehicle& vehicle, const OdometryOptions& options) {
  vehicle.add<OdometryPublisher>("odometry", lanes::report, options);
}

}  // namespace reins
