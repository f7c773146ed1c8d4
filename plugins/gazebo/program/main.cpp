// The bridge's Gazebo side: its messages as ROS's.

#include <gz/transport/Helpers.hh>
#include <gz/transport/Node.hh>
#include <mutex>
#include <stdexcept>
#include <thread>

#include <gz/msgs/clock.pb.h>
#include <gz/msgs/imu.pb.h>
#include <gz/msgs/model.pb.h>
#include <gz/msgs/odometry.pb.h>
#include <gz/msgs/twist.pb.h>

#include "../world.hpp"

namespace reins::gazebo {
namespace {

// Gazebo publishes these at every step of its physics.
constexpr int max_clock_rate_hz = 250;
constexpr int max_joints_rate_hz = 125;
// For the last command, which is a stop, to leave.
constexpr std::chrono::milliseconds linger{100};

builtin_interfaces::Time to_ros(const gz::msgs::Time& time) {
  return {static_cast<std::int32_t>(time.sec()), static_cast<std::uint32_t>(time.nsec())};
}

geometry_msgs::Vector3 to_ros(const gz::msgs::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

geometry_msgs::Quaternion to_ros(const gz::msgs::Quaternion& q) { return {q.x(), q.y(), q.z(), q.w()}; }

std::string entry(const gz::msgs::Header& header, std::string_view key) {
  for (const auto& data : header.data()) {
    if (data.key() == key && data.value_size() > 0) {
      return data.value(0);
    }
  }
  return {};
}

std_msgs::Header to_ros(const gz::msgs::Header& header) {
  return {to_ros(header.stamp()), entry(header, "frame_id")};
}

rosgraph_msgs::Clock to_ros(const gz::msgs::Clock& clock) { return {to_ros(clock.sim())}; }

sensor_msgs::JointState to_ros(const gz::msgs::Model& model) {
  sensor_msgs::JointState state{.header = to_ros(model.header())};
  for (const gz::msgs::Joint& joint : model.joint()) {
    state.name.push_back(joint.name());
    state.position.push_back(joint.axis1().position());
    state.velocity.push_back(joint.axis1().velocity());
  }
  return state;
}

sensor_msgs::Imu to_ros(const gz::msgs::IMU& imu) {
  return {.header = to_ros(imu.header()),
          .orientation = to_ros(imu.orientation()),
          .angular_velocity = to_ros(imu.angular_velocity()),
          .linear_acceleration = to_ros(imu.linear_acceleration())};
}

nav_msgs::Odometry to_ros(const gz::msgs::Odometry& odometry) {
  const gz::msgs::Vector3d& at = odometry.pose().position();
  return {.header = to_ros(odometry.header()),
          .child_frame_id = entry(odometry.header(), "child_frame_id"),
          .pose = {.pose = {{at.x(), at.y(), at.z()}, to_ros(odometry.pose().orientation())}},
          .twist = {.twist = {to_ros(odometry.twist().linear()), to_ros(odometry.twist().angular())}}};
}

class GazeboWorld : public World {
 public:
  explicit GazeboWorld(const Wiring& wiring) : drive_(node_.Advertise<gz::msgs::Twist>(wiring.drive_topic)) {
    require(drive_.Valid(), wiring.drive_topic);
    follow<gz::msgs::Clock>(wiring.clock, max_clock_rate_hz);
    follow<gz::msgs::Model>(wiring.joints, max_joints_rate_hz);
    follow<gz::msgs::IMU>(wiring.imu);
    follow<gz::msgs::Odometry>(wiring.truth);
  }

  ~GazeboWorld() override {
    std::this_thread::sleep_for(linger);
    const std::lock_guard lock(gate_->mutex);
    gate_->open = false;
  }

  void drive(double speed_mps, double yaw_rate_radps) override {
    gz::msgs::Twist twist;
    twist.mutable_linear()->set_x(speed_mps);
    twist.mutable_angular()->set_z(yaw_rate_radps);
    drive_.Publish(twist);
  }

 private:
  /// Gazebo may still be calling a subscriber when its node has gone.
  struct Gate {
    std::mutex mutex;
    bool open = true;
  };

  static void require(bool accepted, const std::string& topic) {
    if (!accepted) {
      throw std::runtime_error("Gazebo refuses the topic '" + topic + "'");
    }
  }

  template <class Theirs, class Ours>
  void follow(const Feed<Ours>& feed, std::uint64_t max_rate_hz = gz::transport::kUnthrottled) {
    gz::transport::SubscribeOptions options;
    options.SetMsgsPerSec(max_rate_hz);
    const std::function<void(const Theirs&)> take = [feed, gate = gate_](const Theirs& message) {
      if (const std::lock_guard lock(gate->mutex); gate->open) {
        feed.take(to_ros(message));
      }
    };
    require(node_.Subscribe(feed.topic, take, options), feed.topic);
  }

  std::shared_ptr<Gate> gate_ = std::make_shared<Gate>();
  gz::transport::Node node_;
  gz::transport::Node::Publisher drive_;
};

}  // namespace
}  // namespace reins::gazebo

int main(int argc, char** argv) {
  using namespace reins::gazebo;
  return run_bridge({argv + 1, argv + argc},
                    [](const Wiring& wiring) { return std::make_unique<GazeboWorld>(wiring); });
}
