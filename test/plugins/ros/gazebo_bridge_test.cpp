// The Gazebo bridge's ROS side, with a notebook in Gazebo's place.

#include <cmath>

#include "gazebo/bridge.hpp"
#include "test_node.hpp"

namespace reins::test {
namespace {

using Drive = std::pair<double, double>;

struct NotedWorld : gazebo::World {
  explicit NotedWorld(Drive& note) : last(note) {}
  void drive(double speed_mps, double yaw_rate_radps) override { last = {speed_mps, yaw_rate_radps}; }
  Drive& last;
};

class GazeboBridge : public testing::Test {
  void SetUp() override { REQUIRE_PRIVATE_NETWORK(); }

 protected:
  void start(const std::string& toml = "") {
    config = Config::parse("plugin = 'any'\nros.loopback_only = true\n" + toml, "car.toml");
    bridge.emplace(*config, [this](const gazebo::Wiring& given) {
      wiring = given;
      return std::make_unique<NotedWorld>(last);
    });
  }

  /// Sends until the model obeys, with the bridge's time standing at 0.
  void drive_at(double speed_mps) {
    ASSERT_TRUE(node.publish_until(drive, body(speed_mps), [&] {
      bridge->tick(Time());
      return last == Drive(speed_mps, 0.5);
    }));
  }

  static Bytes body(double speed_mps) { return ros::encode(geometry_msgs::Twist{{speed_mps}, {.z = 0.5}}); }

  TestNode node{"dds"};
  ros::Link::Handle drive = node->advertise({"/simulator/drive", "geometry_msgs/msg/Twist"}, false);
  Drive last{-1, -1};
  gazebo::Wiring wiring;
  std::unique_ptr<Config> config;
  std::optional<gazebo::Bridge> bridge;
};

TEST_F(GazeboBridge, StopsTheModelWhenCommandsCeaseAndWhenItEnds) {
  start();
  node.open();
  drive_at(1);
  node->publish(drive, body(2));  // Once it is in force, none is on its way.
  ASSERT_TRUE(eventually([&] {
    bridge->tick(Time());
    return last.first == 2;
  }));
  bridge->tick(Time(300ms));
  EXPECT_EQ(last, Drive(2, 0.5));
  bridge->tick(Time(301ms));
  EXPECT_EQ(last, Drive(0, 0));

  drive_at(-1);
  bridge.reset();
  EXPECT_EQ(last, Drive(0, 0));
}

TEST_F(GazeboBridge, PassesOnNoCommandThatIsNotFiniteOrCutShort) {
  start();
  node.open();
  drive_at(1);
  int sent = 0;
  eventually([&] {
    node->publish(drive, sent % 2 == 0 ? body(NAN) : from_hex("0001000000000000"));
    bridge->tick(Time());
    EXPECT_EQ(last, Drive(1, 0.5));
    return ++sent == 20;
  });
  drive_at(2);
}

TEST_F(GazeboBridge, PublishesAFeedUnderItsConfiguredNames) {
  start("ros.namespace = 'car'\ngazebo.clock = { ros_topic = 'time', gazebo_topic = '/world/yard/clock' }");
  EXPECT_EQ(wiring.clock.topic, "/world/yard/clock");
  node.listen({"/car/time", "rosgraph_msgs/msg/Clock"});
  node.open();
  EXPECT_TRUE(eventually([&] {
    wiring.clock.take({{7, 9}});
    return !node.heard("/car/time 000100000700000009000000").empty();
  }));
}

TEST_F(GazeboBridge, RefusesBadSettingsOfItsOwn) {
  EXPECT_THAT([&] { start("gazebo.timeout = 1"); }, refuses_with("did you mean 'gazebo.timeout_s'?"));
  EXPECT_THAT([&] { start("gazebo.imu.ros_topic = 'a b'"); }, refuses_with("is no ROS name"));
}

}  // namespace
}  // namespace reins::test
