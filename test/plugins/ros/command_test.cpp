// `reins ros`, as a user runs it.

#include <algorithm>
#include <csignal>

#include "test_node.hpp"

namespace reins::test {
namespace {

class RosCommand : public OnEachTransport {
 protected:
  static std::vector<std::string> ros(std::vector<std::string> words) {
    words.insert(words.begin(), {reins_program, "ros"});
    words.insert(words.end(), {"--transport", GetParam(), "--set", "ros.loopback_only=true"});
    return words;
  }
};

TEST_P(RosCommand, EchoAndTopicsFindWhatPubSends) {
  Process echo(ros({"echo", "/cmd_vel", "--count", "2"}));
  Process pub(ros({"pub", "cmd_vel", "geometry_msgs/msg/Twist", "{linear: {x: 1.5}, angular: {z: -010}}",
                   "-r", "20", "--wait", "60"}));
  ASSERT_EQ(echo.wait(), 0) << echo.err();
  const std::string line = R"({"linear":{"x":1.5,"y":0,"z":0},"angular":{"x":0,"y":0,"z":-10}})"
                           "\n";
  EXPECT_EQ(echo.out(), line + line);
  EXPECT_TRUE(eventually([&] {
    Process topics(ros({"topics", "--wait", "1"}));
    return topics.wait() == 0 &&
           testing::Value(topics.out(), testing::ContainsRegex("/cmd_vel +geometry_msgs/msg/Twist +1 +0\n"));
  }));
  pub.signal(SIGINT);
  EXPECT_EQ(pub.wait(), 0);
}

TEST_P(RosCommand, TextFromTheNetworkStaysText) {
  const Process pub(ros({"pub", "/chat", text_type, R"({"data": "\u001b[2J\u009b\u007f\n\u00e9"})",
                         "--latched", "--for", "200", "--wait", "0"}));
  Process echo(ros({"echo", "/chat", "--latched", "--once"}));
  ASSERT_EQ(echo.wait(), 0) << echo.err();
  EXPECT_EQ(echo.out(), R"({"data":"\u001b[2J\u009b\u007f\né"})"
                        "\n");
}

TEST_P(RosCommand, FailsWhenNobodyIsThere) {
  Process pub(ros({"pub", "/chat", text_type, "--wait", "0.1"}));
  Process echo(ros({"echo", "/other", "--for", "0.1"}));
  EXPECT_EQ(pub.wait(), 1);
  EXPECT_THAT(pub.err(), testing::HasSubstr("nobody subscribed to /chat as std_msgs/msg/String"));
  EXPECT_EQ(echo.wait(), 1);
  EXPECT_THAT(echo.err(), testing::HasSubstr("0 messages came on /other"));
}

TEST_P(RosCommand, PubFailsIfItIsInterruptedBeforeItsOneMessage) {
  TestNode witness(GetParam());
  witness.open();
  Process pub(ros({"pub", "/chat", text_type, "--wait", "60"}));
  ASSERT_TRUE(eventually([&] {
    return std::ranges::any_of(witness->graph(),
                               [](const ros::GraphTopic& seen) { return seen.name == "/chat"; });
  }));
  pub.signal(SIGINT);
  EXPECT_EQ(pub.wait(), 1);
  EXPECT_THAT(pub.err(), testing::HasSubstr("nothing was sent"));
}

TEST_P(RosCommand, PubNamesTheSubscribersTypesOnlyIfNoneIsItsOwn) {
  TestNode node(GetParam());
  node.listen({"/chat", "std_msgs/msg/Bool"});
  node.listen({"/chat", text_type});
  node.open();
  Process right(ros({"pub", "/chat", text_type, "--wait", "60"}));
  EXPECT_EQ(right.wait(), 0);
  EXPECT_EQ(right.err(), "");
  EXPECT_TRUE(eventually([&] {
    Process wrong(ros({"pub", "/chat", "std_msgs/msg/Empty", "--wait", "0.5"}));
    return wrong.wait() == 1 &&
           wrong.err().find("its subscribers take std_msgs/msg/Bool or std_msgs/msg/String") !=
               std::string::npos;
  }));
}

TEST_P(RosCommand, TakesTheRosTableOfAConfiguration) {
  const Scratch scratch;
  const auto file = scratch.write(
      "car.toml",
      "plugin = 'other'\n[ros]\nloopback_only = true\ndomain = 9\nnamespace = 'car'\ntransport = '" +
          GetParam() + "'");
  TestNode node(GetParam(), "domain = 9");
  node.listen({"/car/chat", text_type});
  node.open();
  const Process pub({reins_program, "ros", "pub", "--config", file, "chat", text_type, "data: 007", "--rate",
                     "20", "--wait", "0"});
  EXPECT_TRUE(node.hears("/car/chat 007")) << pub.err();
}

RUN_ON_EACH_TRANSPORT(RosCommand);

using RosCommandOnDds = RosCommand;

TEST_P(RosCommandOnDds, PubFailsIfASubscriberDoesNotAcknowledgeItsOneMessage) {
  TestNode witness(GetParam());
  witness.open();
  int tries = 0;
  // The freeze must fall between the meeting and the message, which a busy machine can miss.
  EXPECT_TRUE(eventually([&] {
    const std::string topic = "/chat" + std::to_string(++tries);
    const auto has = [&](int publishers) {
      return std::ranges::any_of(witness->graph(), [&](const ros::GraphTopic& seen) {
        return seen.name == topic && seen.subscribers > 0 && seen.publishers == publishers;
      });
    };
    const Process echo(ros({"echo", topic, text_type, "--latched"}));
    eventually([&] { return has(0); });
    // The wait outlasts the subscriber's lease, after which DDS awaits nothing from it.
    Process pub(ros({"pub", topic, text_type, "--latched", "--wait", "60"}));
    eventually([&] { return has(1) || !pub.running(); });
    std::this_thread::sleep_for(100ms);
    echo.signal(SIGSTOP);
    return pub.wait() == 1 && pub.err().find("has not acknowledged") != std::string::npos;
  }));
}

RUN_ON_EACH_DDS(RosCommandOnDds);

TEST(RosCommandInput, IsRefusedWithItsCause) {
  const std::string twist = "geometry_msgs/msg/Twist";
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"pub", "/a", "geometry_msgs/Twist"}, "did you mean 'geometry_msgs/msg/Twist'?"},
      {{"pub", "/a", twist, "{linear: {X: 1}}"}, "no field 'linear.X'"},
      {{"pub", "/a", twist, "{linear: {x:1}}"}, "no field 'linear.x:1'"},
      {{"pub", "/a", twist, "{linear: {x: 1, x: 2}}"}, "gives 'x' twice"},
      {{"pub", "/a", twist, "{linear: {x: '1'}}"}, "must be a number"},
      {{"pub", "/a", twist, "{linear: "}, "not YAML or JSON"},
      {{"pub", "/a", twist, std::string(100'000, '[')}, "not YAML or JSON"},
      {{"pub", "/a", twist, "{}\n---\n{}"}, "must be one YAML or JSON value"},
      {{"pub", "/a", twist, "&loop {linear: *loop}"}, "no field 'linear.linear'"},
      {{"pub", "/a", twist, "--rate", "nan"}, "must be from"},
      {{"pub", "/a b", twist}, "is no ROS name"},
      {{"topics", "--set", "ros.domian=1"}, "did you mean 'ros.domain'?"}};
  for (auto [words, cause] : cases) {
    words.insert(words.begin(), "ros");
    words.insert(words.end(), {"--set", "ros.loopback_only=true"});
    const Outcome outcome = run_reins(words);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace reins::test
