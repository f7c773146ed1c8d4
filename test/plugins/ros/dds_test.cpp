// The DDS link as Fast DDS sees it.

#include <regex>

#include <reins/runtime/ros/msg/rmw_dds_common.hpp>
#include <reins/runtime/ros/msg/std_srvs.hpp>

#include "test_node.hpp"

namespace reins::test {
namespace {

const std::string dds_text_type = ",type=std_msgs::msg::dds_::String_";
const std::string read_node_info =
    "read=ros_discovery_info,latched,type=rmw_dds_common::msg::dds_::ParticipantEntitiesInfo_";

class Dds : public testing::Test {
  void SetUp() override { REQUIRE_PRIVATE_NETWORK(); }
};

/// The first group of `pattern` in the peer's output, once it is there.
std::string captured(const Process& peer, const std::string& pattern) {
  std::string out;
  std::smatch match;
  EXPECT_TRUE(eventually([&] { return std::regex_search(out = peer.out(), match, std::regex(pattern)); }))
      << pattern << "\n"
      << out;
  return match.str(1);
}

TEST_F(Dds, ExchangesMessagesUnderRosNamesWithTheTypeHash) {
  TestNode node("dds");
  node.listen({"/in", text_type});
  const auto out = node->advertise({"/out", text_type}, false);
  node.open();
  const Process peer({fastdds_peer,
                      "write=rt/in,rate=20,body=00000000000000036869"
                      "00" +
                          dds_text_type,
                      "read=rt/out" + dds_text_type});
  EXPECT_TRUE(node.hears("/in hi"));
  EXPECT_TRUE(node.publish_until(out, text_body("abc"), [&] {
    return peer.out().find("got rt/out 000100000400000061626300\n") != std::string::npos;
  }));
  EXPECT_EQ(captured(peer, "saw rt/out \\S+ \\S+ (.*)"), "typehash=" + ros::find_type(text_type)->hash + ";");
}

TEST_F(Dds, ReassemblesAFragmentedLatchedMessage) {
  const std::string large(40'000, 'x');
  const Process peer(
      {fastdds_peer, "write=rt/map,latched,body=" + to_hex(text_body(large + "end")) + dds_text_type});
  ASSERT_TRUE(peer.says("sent"));
  TestNode node("dds");
  node.listen({"/map", text_type, {.transient_local = true}});
  node.open();
  EXPECT_TRUE(node.hears("/map " + large + "end"));
}

template <class Info>
void expect_node_in_graph(const std::string& distro) {
  TestNode node("dds", "node_name = 'mini'\nnamespace = '/car'\ndistro = '" + distro + "'");
  node.listen({"/in", text_type});
  node->advertise({"/out", text_type}, false);
  node.open();
  const Process peer({fastdds_peer, read_node_info});
  const auto info = ros::decode<Info>(from_hex(captured(peer, "got ros_discovery_info (\\w+)\n")));
  ASSERT_EQ(info.node_entities_info_seq.size(), 1);
  const auto& entities = info.node_entities_info_seq[0];
  EXPECT_EQ(entities.node_namespace + " " + entities.node_name, "/car mini");
  const auto gid_of = [&](const std::string& topic) {
    return captured(peer, "saw " + topic + " \\S+ (\\w+) ") +
           std::string(2 * (info.gid.data.size() - 16), '0');
  };
  EXPECT_EQ(to_hex(entities.reader_gid_seq.at(0).data), gid_of("rt/in"));
  EXPECT_EQ(to_hex(entities.writer_gid_seq.at(0).data), gid_of("rt/out"));
  EXPECT_EQ(to_hex(info.gid.data).substr(0, 32), gid_of("rt/in").substr(0, 24) + "000001C1");
  EXPECT_EQ(peer.out().find("typehash") == std::string::npos, distro == "humble");
}

TEST_F(Dds, IsANodeInJazzysGraph) { expect_node_in_graph<rmw_dds_common::ParticipantEntitiesInfo>("jazzy"); }

TEST_F(Dds, IsANodeInHumblesGraph) {
  expect_node_in_graph<rmw_dds_common::humble::ParticipantEntitiesInfo>("humble");
}

TEST_F(Dds, StaysOutOfTheGraphOfAnUnknownDistribution) {
  TestNode node("dds");
  node->advertise({"/out", text_type}, false);
  node.open();
  const Process peer({fastdds_peer});
  ASSERT_TRUE(peer.says("saw rt/out"));
  EXPECT_THAT(peer.out(), testing::Not(testing::HasSubstr("ros_discovery_info")));
}

TEST_F(Dds, PairsAServicesTopicsAndAnswersABigEndianClient) {
  TestNode node("dds");
  node->serve({"/arm", "std_srvs/srv/Trigger"}, [&](ros::Link::CallId call, std::span<const std::uint8_t>) {
    node->reply(call, ros::encode(std_srvs::Trigger::Response{true}));
  });
  node.open();
  const std::string type = ",type=std_srvs::srv::dds_::Trigger_";
  const Process client({fastdds_peer, "read=rr/armReply" + type + "Response_",
                        "write=rq/armRequest,rate=10,body=00000000"
                        "0102030405060708"
                        "0000000000000009"
                        "00" +
                            type + "Request_"});
  EXPECT_TRUE(
      client.says("got rr/armReply 00010000"
                  "0807060504030201"
                  "0900000000000000"
                  "01"));
  EXPECT_EQ(captured(client, "saw rq/armRequest .* serviceid=(.+?);"),
            captured(client, "saw rr/armReply .* serviceid=(.+?);"));
}

TEST_F(Dds, RefusesSettingsThatLeaveLoopbackOrAreNoAddress) {
  EXPECT_THAT([] { TestNode("dds", "dds.peers = ['robot']"); },
              refuses_with("needs ros.loopback_only = false"));
  EXPECT_THAT([] { TestNode("dds", "dds.interface = 'eth0'"); },
              refuses_with("needs ros.loopback_only = false"));
  EXPECT_THAT([] { TestNode("dds", "dds.peers = ['a\"/><b']"); }, refuses_with("is no name or address"));
}

}  // namespace
}  // namespace reins::test
