// Who finds whom over DDS on a machine that has a network besides loopback.

#include "test_node.hpp"

namespace reins::test {
namespace {

class DdsNetwork : public testing::Test {
  void SetUp() override {
    REQUIRE_PRIVATE_NETWORK();
    // Both ends of the cable are in the test's own network.
    Process cable({"/bin/sh", "-ec",
                   "ip link add near type veth peer name far; ip address add 10.9.0.1/24 dev near;"
                   "ip link set far up; ip link set near up; ip route add default dev near"});
    if (cable.wait() != 0) {
      GTEST_SKIP() << "needs veth: " << cable.err();
    }
  }

 protected:
  static void expect_heard(std::vector<std::string> talker, std::vector<std::string> listener) {
    talker.insert(talker.end(), {"/chat", text_type, "data: hello", "--rate", "10", "--wait", "0"});
    listener.insert(listener.end(), {"/chat", text_type});
    const Process pub(talker);
    const Process echo(listener);
    EXPECT_TRUE(echo.says("hello")) << pub.err() << echo.err();
  }

  static std::vector<std::string> verb(const std::string& name, const std::string& setting,
                                       const std::string& range = "SUBNET") {
    return {"/usr/bin/env", "ROS_AUTOMATIC_DISCOVERY_RANGE=" + range, reins_program, "ros", name, "--set",
            setting};
  }
};

TEST_F(DdsNetwork, NodesFindEachOtherByMulticast) {
  expect_heard(verb("pub", "ros.dds.also_loopback=false"), verb("echo", "ros.dds.interface=near"));
}

TEST_F(DdsNetwork, TheCommandFindsNodesOnLoopbackAndOnTheNetwork) {
  for (const char* node : {"ros.loopback_only=true", "ros.dds.also_loopback=false"}) {
    expect_heard(verb("pub", node), verb("echo", "ros.domain=0"));
    expect_heard(verb("pub", "ros.domain=0"), verb("echo", node));
  }
}

TEST_F(DdsNetwork, TheRangeLocalhostFindsNodesOnEitherAddress) {
  for (const char* node : {"ros.loopback_only=true", "ros.dds.interface=10.9.0.1"}) {
    expect_heard(verb("pub", node, "LOCALHOST"), verb("echo", "ros.domain=0", "LOCALHOST"));
  }
}

}  // namespace
}  // namespace reins::test
