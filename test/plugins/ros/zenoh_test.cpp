// The Zenoh link as plain zenoh-c sees it, and with routers that come and go.

#include <optional>

#include "test_node.hpp"

namespace reins::test {
namespace {

using testing::ContainsRegex;

const std::string zenoh_text_type =
    "std_msgs::msg::dds_::String_/RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18";

class Zenoh : public testing::Test {
  void SetUp() override {
    REQUIRE_PRIVATE_NETWORK();
    REQUIRE_TRANSPORT("zenoh");
  }
};

TEST_F(Zenoh, SpellsKeysTokensAndAttachmentsAsRmwZenohDoes) {
  TestNode node("zenoh", "node_name = 'mini'\nnamespace = '/a/b'\ndomain = 3");
  const auto out = node->advertise({"/a/out", text_type, {.transient_local = true, .depth = 1}}, false);
  node.listen({"/in", text_type, {.reliable = false, .depth = 5}});
  node->serve({"/arm", "std_srvs/srv/Trigger"}, [](ros::Link::CallId, std::span<const std::uint8_t>) {});
  node.open();
  const Process reader({zenoh_peer, "read", "3/a/out/" + zenoh_text_type});
  ASSERT_TRUE(node.publish_until(out, text_body("abc"),
                                 [&] { return reader.out().find("got") != std::string::npos; }));
  ASSERT_TRUE(reader.says("/NN/") && reader.says("/MP/") && reader.says("/MS/") && reader.says("/SS/"));
  const std::string seen = reader.out();
  const std::string start = "token @ros2_lv/3/[0-9a-f]+/0/";
  EXPECT_THAT(seen, ContainsRegex(start + "0/NN/%/%a%b/mini\n"));
  EXPECT_THAT(seen,
              ContainsRegex(start + "[1-9]/MP/%/%a%b/mini/%a%out/" + zenoh_text_type + "/:1:,1:,:,:,,\n"));
  EXPECT_THAT(seen, ContainsRegex(start + "[1-9]/MS/%/%a%b/mini/%in/" + zenoh_text_type + "/2::,5:,:,:,,\n"));
  EXPECT_THAT(
      seen,
      ContainsRegex(
          start + "[1-9]/SS/%/%a%b/mini/%arm/std_srvs::srv::dds_::Trigger_/RIHS01_eeff.{60}/::,10:,:,:,,\n"));
  EXPECT_THAT(seen, ContainsRegex(" 000100000400000061626300 .{4}0{12}.{16}10.{32}\n"));

  const Process writer({zenoh_peer, "put", "3/in/" + zenoh_text_type, to_hex(text_body("hi")),
                        std::string(32, '0') + "10" + std::string(32, '0')});
  EXPECT_TRUE(node.hears("/in hi"));
}

TEST_F(Zenoh, UsesHumblesKeysOnHumbleAndReportsThemElsewhere) {
  TestNode humble("zenoh", "distro = 'humble'\nnode_name = 'old'");
  const auto out = humble->advertise({"/out", text_type}, false);
  humble.open();
  const Process reader({zenoh_peer, "read", "0/out/std_msgs::msg::dds_::String_/TypeHashNotSupported"});
  EXPECT_TRUE(humble.publish_until(out, text_body("abc"),
                                   [&] { return reader.out().find("got") != std::string::npos; }));
  TestNode jazzy("zenoh");
  jazzy.listen({"/out", text_type});
  jazzy.open();
  EXPECT_TRUE(jazzy.hears(
      "node /old publishes /out as std_msgs/msg/String, but its type hash is TypeHashNotSupported"));
}

TEST_F(Zenoh, IgnoresATokenThatIsCutShort) {
  TestNode node("zenoh");
  node.open();
  const Process cut({zenoh_peer, "token", "@ros2_lv/0/aa/0/1/MP/%/%/cut/%topic"});
  ASSERT_TRUE(cut.says("ready"));
  const Process whole(
      {zenoh_peer, "token", "@ros2_lv/0/bb/0/1/MP/%/%/whole/%chat/" + zenoh_text_type + "/::,:,:,:,,"});
  ASSERT_TRUE(eventually([&] { return !node->graph().empty(); }));
  EXPECT_THAT(node->graph(), testing::ElementsAre(testing::FieldsAre("/chat", text_type, 1, 0)));
}

void expect_router_followed(const std::string& mode) {
  const std::string toml = "zenoh = { router = false, mode = '" + mode + "' }";
  const ros::Qos latched{.transient_local = true, .depth = 1};
  TestNode talker("zenoh", toml);
  const auto chat = talker->advertise({"/chat", text_type}, false);
  const auto state = talker->advertise({"/state", text_type, latched}, false);
  talker.open();
  talker->publish(state, text_body("from before any router"));
  for (std::size_t life = 1; life <= 2; ++life) {
    ASSERT_TRUE(eventually([&] { return talker.heard("no_router").size() == life; }));
    TestNode listener("zenoh", toml);
    listener.listen({"/chat", text_type});
    listener.listen({"/state", text_type, latched});
    listener.open();
    const Process router({zenoh_peer, "router"});
    EXPECT_TRUE(talker.reaches(listener, chat, "hello"));
    if (mode == "client") {  // Peers may lose it while they change from the router to a direct connection.
      EXPECT_TRUE(listener.hears("from before any router"));
    }
    EXPECT_TRUE(eventually([&] { return listener->graph().size() == 2; }));
    ASSERT_TRUE(eventually([&] { return talker.heard("router_found").size() == life; }));
  }
}

TEST_F(Zenoh, APeerFollowsALateAndRestartedRouter) { expect_router_followed("peer"); }

TEST_F(Zenoh, AClientFollowsALateAndRestartedRouter) { expect_router_followed("client"); }

TEST_F(Zenoh, TakesOverAsRouterWhenThePortComesFree) {
  std::optional<Process> router(std::vector<std::string>{zenoh_peer, "router"});
  ASSERT_TRUE(router->says("ready"));
  TestNode node("zenoh");
  const auto chat = node->advertise({"/chat", text_type}, false);
  node.open();
  EXPECT_TRUE(node.hears("router_not_started"));
  router.reset();
  TestNode client("zenoh", "zenoh = { router = false, mode = 'client' }");
  client.listen({"/chat", text_type});
  client.open();
  EXPECT_TRUE(node.reaches(client, chat, "hello"));
}

TEST_F(Zenoh, RefusesWhatCannotWork) {
  EXPECT_THAT([] { TestNode("zenoh", "zenoh.connect = ['tcp/robot:7447']"); },
              refuses_with("needs ros.loopback_only = false"));
  EXPECT_THAT([] { TestNode("zenoh", "zenoh.router_listen = ['tcp/[::]:7447']"); },
              refuses_with("needs ros.loopback_only = false"));
  EXPECT_THAT([] { TestNode("zenoh", "zenoh.connect = ['localhost:7447']"); }, refuses_with("is not like"));
  EXPECT_THAT(
      [] {
        TestNode("zenoh")->advertise({"/a", "my_msgs/msg/A"}, false);
      },
      refuses_with("needs the type hash"));
}

}  // namespace
}  // namespace reins::test
