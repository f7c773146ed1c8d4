#include <array>

#include <reins/actors/messages/feedback.hpp>
#include <reins/actors/motion/motion.hpp>
#include <reins/actors/motion/motion_frame.hpp>
#include <reins/actors/motion/pose.hpp>
#include <reins/runtime/actor/ros.hpp>
#include <reins/runtime/actor/swap.hpp>
#include <reins/runtime/actor/watchdog.hpp>
#include <reins/runtime/ros/msg/nav_msgs.hpp>
#include <reins/runtime/ros/msg/sensor_msgs.hpp>
#include <reins/runtime/ros/msg/tf2_msgs.hpp>

namespace reins {
namespace {

// A longer gap, or a longer step, is no measurement: something restarted.
constexpr Duration max_gap = 500ms;
constexpr double max_step_m = 0.5;

BOOST_DEFINE_ENUM_CLASS(HeadingSource, imu, steering)

struct MotionSample {
  Time time;
  std::optional<double> speed_mps;
  std::optional<double> distance_m;
  double tire_angle_rad = 0;
};

double distance_between(const MotionSample& before, const MotionSample& after) {
  if (!before.speed_mps || after.time - before.time > max_gap) {
    return 0;
  }
  if (!before.distance_m || !after.distance_m) {
    return *before.speed_mps * to_seconds(after.time - before.time);
  }
  const double step = std::remainder(*after.distance_m - *before.distance_m, MotionFrame::distance_wrap_m);
  return std::abs(step) <= max_step_m ? step : 0;
}

MotionSample decode(const MotionFrame& motion, const can::Frame& frame, Time time) {
  MotionSample sample{.time = time, .tire_angle_rad = motion.steering_angle.read(frame)};
  if (motion.speed_valid.read_raw(frame) != 0) {
    sample.speed_mps = motion.speed.read(frame);
  }
  if (motion.distance != nullptr && frame.size >= motion.frame.layout().size &&
      motion.distance_valid->read_raw(frame) != 0) {
    sample.distance_m = motion.distance->read(frame);
  }
  return sample;
}

std::array<double, 36> diagonal(const std::array<double, 6>& variances) {
  std::array<double, 36> matrix{};
  for (std::size_t i = 0; i < variances.size(); ++i) {
    matrix[7 * i] = variances[i];
  }
  return matrix;
}

/// Only the pose passes a swap, after which the heading goes on whatever the IMU reads.
struct OdometryMemory {
  Pose pose;
  std::optional<double> yaw_at_zero_rad;  ///< What the IMU reads at heading 0.
};
BOOST_DESCRIBE_STRUCT(OdometryMemory, (), (pose))

class OdometryPublisher : public Actor {
 public:
  OdometryPublisher(Context& context, const Geometry& geometry, MotionSource source)
      : Actor(context), wheelbase_m_(geometry.wheelbase_m) {
    source == MotionSource::frame ? follow_frame() : follow_topics();
    const RosTopic imu =
        ros_topic(*this, settings(), "imu_topic", "/imu_raw", qos::sensor, "sensor_msgs/Imu");
    const Duration imu_timeout =
        settings().duration("imu_timeout_s", 200ms, {0.01, 10}, "then /odom goes silent");
    if (settings().choice("heading", HeadingSource::imu, "an IMU, or else speed and steering") ==
        HeadingSource::imu) {
      imu_watchdog_.emplace(*this, "IMU sample", imu_timeout, [] {});
      subscribe<sensor_msgs::Imu>(*this, imu, [this](const auto& sample) { take(sample); });
    }
    const RosTopic tf =
        ros_topic(*this, settings(), "tf_topic", "/tf", {.depth = 100}, "the transform's topic");
    if (settings().flag("publish_tf", true, "turn it off if a filter publishes this transform")) {
      tf_.emplace(*this, tf, Sharing::shared);
    }
    show("pose", memory_.pose, Shown::in_status);
  }

 private:
  void follow_frame() {
    const MotionFrame motion{*this};
    const auto take_new = [this, motion](const can::Frame& frame) {
      const MotionSample sample = decode(motion, frame, arrival());
      const std::int64_t sequence = motion.sequence.read_raw(frame);
      if (sequence != std::exchange(sequence_, sequence) || !sample.speed_mps) {
        take(sample);
      }
    };
    motion.frame.on_receive(take_new, MotionFrame::short_size);
  }

  void follow_topics() {
    on(topics::speed, [this, &tire_angle = latest(topics::tire_angle)](const Speed& speed) {
      take(MotionSample{
          .time = arrival(), .speed_mps = speed.mps, .tire_angle_rad = tire_angle.rad.value_or(0)});
    });
  }

  void take(const sensor_msgs::Imu& imu) {
    const auto& q = imu.orientation;
    const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!std::isfinite(norm) || !std::isfinite(imu.angular_velocity.z)) {
      throw BadInput("it holds NaN or infinity");
    }
    if (norm < 0.25 || imu.orientation_covariance[0] == -1) {
      throw BadInput(
          "it has no orientation; set odometry.heading = \"steering\", or run an orientation filter");
    }
    const std::pair stamp{imu.header.stamp.sec, imu.header.stamp.nanosec};
    if (stamp < std::exchange(imu_stamp_, stamp)) {
      memory_.yaw_at_zero_rad.reset();
      report_rarely(Severity::warning, "imu_reset",
                    "the IMU's stamps went back; the heading goes on from where it was");
    } else if (imu_watchdog_ && imu_watchdog_->feed()) {
      memory_.yaw_at_zero_rad = memory_.yaw_at_zero_rad.value_or(yaw_of(q) - memory_.pose.heading_rad);
      imu_heading_rad_ = yaw_of(q) - *memory_.yaw_at_zero_rad;
      imu_rate_radps_ = imu.angular_velocity.z;
    }
  }

  void take(const MotionSample& sample) {
    const std::optional<MotionSample> before = std::exchange(previous_, sample);
    if (!sample.speed_mps || (imu_watchdog_ && !(imu_watchdog_->fresh() && memory_.yaw_at_zero_rad))) {
      return;
    }
    const double step = before ? distance_between(*before, sample) : 0;
    const auto curvature = [this](double tire_angle_rad) { return std::tan(tire_angle_rad) / wheelbase_m_; };
    const double steered = memory_.pose.heading_rad + (before ? step * curvature(before->tire_angle_rad) : 0);
    memory_.pose.advance(step, imu_watchdog_ ? imu_heading_rad_ : steered, wheelbase_m_);
    publish(*sample.speed_mps,
            imu_watchdog_ ? imu_rate_radps_ : *sample.speed_mps * curvature(sample.tire_angle_rad));
  }

  void publish(double speed_mps, double turn_rate_radps) {
    const std_msgs::Header header{stamp_of(*this, arrival()), frame_id_};
    const geometry_msgs::Pose pose = memory_.pose.in_space();
    odometry_.publish(
        {header,
         child_frame_id_,
         {pose, diagonal({1e-4, 1e-4, 1e6, 1e6, 1e6, 3e-4})},
         {twist_of(speed_mps, turn_rate_radps, wheelbase_m_), diagonal({4e-4, 1e-6, 1e6, 1e6, 1e6, 1e-4})}});
    if (tf_) {
      tf_->publish({{{header, child_frame_id_, {{pose.position.x, pose.position.y, 0}, pose.orientation}}}});
    }
  }

  double wheelbase_m_;
  std::string frame_id_ = settings().text("frame_id", "odom", "the fixed frame");
  std::string child_frame_id_ =
      settings().text("child_frame_id", "base_link", "the frame midway between the axles");
  Publisher<nav_msgs::Odometry> odometry_{
      *this, ros_topic(*this, settings(), "topic", "/odom", qos::standard, "nav_msgs/Odometry")};
  std::optional<Publisher<tf2_msgs::TFMessage>> tf_;
  std::optional<Watchdog> imu_watchdog_;

  OdometryMemory& memory_ = carried<OdometryMemory>(*this, "pose");
  std::optional<MotionSample> previous_;
  std::optional<std::int64_t> sequence_;
  std::pair<std::int32_t, std::uint32_t> imu_stamp_{};
  double imu_heading_rad_ = 0;
  double imu_rate_radps_ = 0;
};

}  // namespace

void add_odometry(Vehicle& vehicle, const Geometry& geometry, MotionSource source) {
  vehicle.add<OdometryPublisher>("odometry", lanes::report, geometry, source);
}

}  // namespace reins
