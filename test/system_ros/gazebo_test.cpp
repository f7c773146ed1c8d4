// The Mini in Gazebo. `tools/gazebo test` runs these.

#include <atomic>
#include <cmath>
#include <csignal>
#include <numbers>

#include <reins/runtime/ros/msg/nav_msgs.hpp>

#include "plugins/ros/test_node.hpp"

namespace reins::test {
namespace {

constexpr double full_turn_rad = 2 * std::numbers::pi;

/// What an odometry topic has said so far. One thread writes it.
struct Track {
  void add(const nav_msgs::Odometry& odometry) {
    const auto& [at, turn] = odometry.pose.pose;
    driven_m = driven_m + std::hypot(at.x - x_m, at.y - y_m);
    turned_rad = turned_rad + std::remainder(2 * std::atan2(turn.z, turn.w) - turned_rad, full_turn_rad);
    x_m = at.x;
    y_m = at.y;
    speed_mps = odometry.twist.twist.linear.x;
    stamp_s = odometry.header.stamp.sec + odometry.header.stamp.nanosec * 1e-9;
  }

  std::atomic<double> x_m, y_m, driven_m, turned_rad, speed_mps, stamp_s;
};

class InGazebo : public testing::Test {
  void SetUp() override {
    if (!environment("REINS_TEST_GAZEBO")) {
      GTEST_SKIP() << "needs Gazebo: run tools/gazebo test";
    }
    REQUIRE_PRIVATE_NETWORK();
    follow<nav_msgs::Odometry>("/odom", [this](const auto& message) { odometry.add(message); });
    follow<nav_msgs::Odometry>("/simulator/odom", [this](const auto& message) { truth.add(message); });
    follow<geometry_msgs::Twist>("/simulator/drive",
                                 [this](const auto& twist) { commanded_mps = twist.linear.x; });
    node.open();
    all.emplace(std::vector<std::string>{REINS_BINARY_DIR "/bin/reins-gazebo", "--for", "280"});
    ASSERT_TRUE(eventually([&] { return odometry.stamp_s > 0 && truth.stamp_s > 0; })) << all->err();
  }

  template <class Message>
  void follow(const std::string& topic, const std::function<void(const Message&)>& take) {
    node->subscribe({topic, std::string(Message::ros_name)},
                    [take](std::span<const std::uint8_t> cdr) { take(ros::decode<Message>(cdr)); });
  }

 protected:
  bool drive_until(double speed_mps, double yaw_rate_radps, const std::function<bool()>& done) {
    return node.publish_until(command, ros::encode(geometry_msgs::Twist{{speed_mps}, {.z = yaw_rate_radps}}),
                              done);
  }

  /// Holds once this much of Gazebo's time has passed.
  std::function<bool()> after(double seconds) {
    return [this, end_s = truth.stamp_s + seconds] { return truth.stamp_s > end_s; };
  }

  Track odometry;
  Track truth;
  std::atomic<double> commanded_mps;
  TestNode node{"dds"};
  ros::Link::Handle command = node->advertise({"/cmd_vel_nav", "geometry_msgs/msg/Twist"}, false);
  std::optional<Process> all;
};

TEST_F(InGazebo, OdometryFollowsAFigureOfEightToThreePercent) {
  const auto expect_odometry_near_truth = [&] {
    ASSERT_TRUE(drive_until(0, 0, after(1)));
    const double error_m = std::hypot(odometry.x_m - truth.x_m, odometry.y_m - truth.y_m);
    std::printf("after %.2f m, /odom has driven %.2f m and is %.3f m off\n", truth.driven_m.load(),
                odometry.driven_m.load(), error_m);
    EXPECT_LT(error_m, 0.03 * truth.driven_m);
    EXPECT_NEAR(odometry.driven_m, truth.driven_m, 0.03 * truth.driven_m);
  };
  // A whole loop would hide a wrong scale, so look at the far side too.
  ASSERT_TRUE(drive_until(1, 0.5, [&] { return truth.turned_rad > full_turn_rad / 2; })) << all->err();
  expect_odometry_near_truth();
  EXPECT_NEAR(truth.y_m, 4, 0.3);
  ASSERT_TRUE(drive_until(1, 0.5, [&] { return truth.turned_rad > full_turn_rad; })) << all->err();
  ASSERT_TRUE(drive_until(1, -0.5, [&] { return truth.turned_rad < 0; })) << all->err();
  expect_odometry_near_truth();
  EXPECT_NEAR(odometry.stamp_s, truth.stamp_s, 1);

  all->signal(SIGINT);
  EXPECT_EQ(all->wait(), 0) << all->err();
  EXPECT_TRUE(eventually([&] { return node->graph().empty(); }));
}

TEST_F(InGazebo, AgainstTheWallTheCommandedSpeedHoldsAtAQuarter) {
  ASSERT_TRUE(drive_until(1, 0, [&] { return truth.x_m > 5.7; })) << all->err();
  ASSERT_TRUE(drive_until(1, 0, after(2)));
  ASSERT_TRUE(drive_until(1, 0, [&, over = after(3)] {
    EXPECT_NEAR(commanded_mps, 0.25, 0.005);
    return over() || HasFailure();
  }));
  EXPECT_NEAR(truth.x_m, 5.72, 0.01);
  EXPECT_NEAR(odometry.x_m, truth.x_m, 0.03 * truth.x_m);
  EXPECT_TRUE(drive_until(-0.5, 0, [&] { return truth.x_m < 5; })) << all->err();
}

TEST_F(InGazebo, TheBridgeStopsTheTruckWhenReinsFreezes) {
  ASSERT_TRUE(drive_until(1, 0.5, [&] { return truth.speed_mps > 0.3; })) << all->err();
  const std::string id = std::to_string(all->id());
  const std::string children = read_file("/proc/" + id + "/task/" + id + "/children", 100);
  const pid_t reins = std::stoi(children.substr(children.rfind(' ', children.size() - 2)));  // Started last.
  kill(reins, SIGSTOP);
  EXPECT_TRUE(eventually([&] { return std::abs(truth.speed_mps) < 0.01; }));
  EXPECT_GT(commanded_mps, 0.2);
  EXPECT_TRUE(all->says("so the model is stopped"));
  kill(reins, SIGKILL);
  EXPECT_EQ(all->wait(), 128 + SIGKILL);
}

TEST(GazeboConfiguration, IsValidWithTheBridgesTableAndNoGazebo) {
  const Outcome outcome = run_reins({"check", "ovcs_mini_gazebo", "--set", "gazebo.timeout_s=1"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("/simulator/drive"));
}

}  // namespace
}  // namespace reins::test
