#include <cmath>
#include <deque>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <reins/runtime/ros/msg/geometry_msgs.hpp>
#include <reins/runtime/ros/msg/sensor_msgs.hpp>
#include <reins/runtime/ros/type.hpp>

#include "support/files.hpp"

namespace reins::ros {
namespace {

using test::refuses_with;

Bytes from_text(std::string_view type, std::string_view json) {
  return find_type(type)->from_json(boost::json::parse(json));
}

auto reading(std::string_view type, std::string_view json) {
  return [=] { from_text(type, json); };
}

auto decoding(std::string_view type, const std::string& hex) {
  return [=] { find_type(type)->to_json(from_hex(hex)); };
}

TEST(Cdr, AlignsFromAfterTheHeaderAndZeroesPadding) {
  const geometry_msgs::TwistStamped message{.header = {.stamp = {1, 2}, .frame_id = "map"},
                                            .twist = {.linear = {.x = 1}, .angular = {.z = -2}}};
  EXPECT_EQ(to_hex(encode(message)),
            "00010000"
            "0100000002000000"
            "040000006D617000"
            "000000000000F03F" +
                std::string(64, '0') + "00000000000000C0");
  EXPECT_EQ(to_hex(from_text("sensor_msgs/msg/JointState", R"({"effort": [1]})")),
            "00010000"
            "0000000000000000"
            "0100000000000000"
            "000000000000000000000000"
            "01000000"
            "000000000000F03F");
  EXPECT_EQ(to_hex(from_text("std_msgs/msg/Empty", "{}")), "0001000000");
}

TEST(Cdr, ReadsBigEndian) {
  const auto joy =
      decode<sensor_msgs::Joy>(from_hex("00000000"
                                        "0000000100000002"
                                        "0000000261000000"
                                        "000000013F000000"
                                        "00000001FFFFFFFE"));
  EXPECT_EQ(joy.header.stamp.nanosec, 2);
  EXPECT_EQ(joy.header.frame_id, "a");
  EXPECT_THAT(joy.axes, testing::ElementsAre(0.5));
  EXPECT_THAT(joy.buttons, testing::ElementsAre(-2));
}

TEST(Cdr, AllowsPaddingButNoMore) {
  EXPECT_TRUE(decode<std_msgs::Bool>(from_hex("0001000301AABBCC")).data);
  EXPECT_THAT(decoding("std_msgs/msg/Bool", "000100000100000000"), refuses_with("4 surplus bytes"));
  EXPECT_THROW(decode<geometry_msgs::Twist>(encode(geometry_msgs::TwistStamped{})), BadMessage);
  EXPECT_THROW(decode<geometry_msgs::TwistStamped>(encode(geometry_msgs::Twist{})), BadMessage);
}

TEST(Cdr, NamesWhatIsWrongWithABody) {
  EXPECT_THAT(decoding("std_msgs/msg/Bool", ""), refuses_with("missing from the header"));
  EXPECT_THAT(decoding("std_msgs/msg/Bool", "0007000001"), refuses_with("starts with 0007"));
  EXPECT_THAT(decoding("std_msgs/msg/Bool", "0001000002"), refuses_with("neither 0 nor 1"));
  EXPECT_THAT(decoding("geometry_msgs/msg/Twist", "00010000" + std::string(94, '0')),
              refuses_with("missing from 'angular.z'"));
  EXPECT_THAT(decoding("std_msgs/msg/String", "00010000020000006162"), refuses_with("does not end where"));
}

TEST(Cdr, RefusesACountBeyondTheBodyBeforeAllocating) {
  EXPECT_THAT(decoding("std_msgs/msg/String", "00010000FFFFFFFF6100"),
              refuses_with("'data' has a count of 4294967295, and only 2 bytes are left"));
  EXPECT_THAT(decoding("tf2_msgs/msg/TFMessage", "00010000FFFFFF7F"),
              refuses_with("'transforms' has a count"));
  EXPECT_THAT(decoding("tf2_msgs/msg/TFMessage", "0001000040000000" + std::string(128, '0')),
              refuses_with("'transforms' has a count of 64"));
}

TEST(MessageJson, NamesTheFieldThatIsWrong) {
  const std::string_view twist = "geometry_msgs/msg/TwistStamped";
  EXPECT_THAT(reading(twist, R"({"twist": {"liner": {}}})"),
              refuses_with("no field 'twist.liner'; did you mean 'linear'? It has linear, angular"));
  EXPECT_THAT(reading(twist, R"({"twist": {"linear": {"x": "1"}}})"),
              refuses_with("'twist.linear.x' of geometry_msgs/msg/TwistStamped must be a number"));
  EXPECT_THAT(reading(twist, "[]"), refuses_with("must be a table of fields"));
  EXPECT_THAT(reading(twist, R"({"header": {"stamp": {"nanosec": -1}}})"),
              refuses_with("from 0 to 4294967295"));
  EXPECT_THAT(reading(twist, R"({"header": {"stamp": {"sec": 2147483648}}})"), refuses_with("to 2147483647"));
  EXPECT_THAT(reading(twist, R"({"header": {"frame_id": "a\u0000b"}})"), refuses_with("without a NUL"));
  EXPECT_THAT(reading("sensor_msgs/msg/Joy", R"({"buttons": [1.0, 0.5]})"), refuses_with("'buttons[1]'"));
  EXPECT_THAT(reading("sensor_msgs/msg/Joy", R"({"axes": [1e39]})"), refuses_with("'axes[0]'"));
  EXPECT_THAT(reading("sensor_msgs/msg/Imu", R"({"orientation_covariance": [1]})"),
              refuses_with("exactly 9"));
  EXPECT_THAT(reading("std_msgs/msg/Bool", R"({"data": 1})"), refuses_with("true or false"));
}

TEST(MessageJson, PassesNanAndInfinityAndPrintsFloatsShortly) {
  const Type& type = type_of<sensor_msgs::Joy>();
  const Bytes body = type.from_json({{"axes", {NAN, -INFINITY, 0.1}}});
  const auto joy = decode<sensor_msgs::Joy>(body);
  EXPECT_TRUE(std::isnan(joy.axes.at(0)));
  EXPECT_EQ(joy.axes.at(1), -INFINITY);
  EXPECT_EQ(to_text(type.to_json(body).at("axes")), "[null,null,0.1]");
}

TEST(Type, HasTheNamesAndHashesThatRosGives) {
  const Type& text = *find_type("std_msgs/msg/String");
  EXPECT_EQ(text.dds_name, "std_msgs::msg::dds_::String_");
  EXPECT_EQ(text.hash, "RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18");
  EXPECT_EQ(find_type("rmw_dds_common/msg/ParticipantEntitiesInfo")->hash,
            "RIHS01_91a0593bacdcc50ea9bdcf849a938b128412cc1ea821245c663bcd26f83c295e");
  EXPECT_EQ(find_type("autoware_vehicle_msgs/srv/ControlModeCommand")->hash,
            "RIHS01_1a4e4365e7f8f2bf8126953995042a6a9c40a5ba1e17988e95b0da1f2ddf79af");
  EXPECT_EQ(find_type("std_srvs/srv/SetBool_Response")->dds_name, "std_srvs::srv::dds_::SetBool_Response_");
  EXPECT_EQ(find_type("std_msgs/String"), nullptr);
  for (const std::string& name : type_names()) {
    EXPECT_EQ(from_dds_name(find_type(name)->dds_name), name);
  }
  for (const char* foreign : {"", "HelloWorld", "::dds_::_", ":::dds_::_", "a::b::dds_::C"}) {
    EXPECT_EQ(from_dds_name(foreign), foreign);
  }
}

struct AddTwoInts {
  static constexpr std::string_view ros_name = "example_interfaces/srv/AddTwoInts";
  struct Request {
    static constexpr std::string_view ros_name = "example_interfaces/srv/AddTwoInts_Request";
    std::int64_t a = 0;
    std::int64_t b = 0;
  };
  struct Response {
    static constexpr std::string_view ros_name = "example_interfaces/srv/AddTwoInts_Response";
    std::int64_t sum = 0;
  };
};
BOOST_DESCRIBE_STRUCT(AddTwoInts::Request, (), (a, b))
BOOST_DESCRIBE_STRUCT(AddTwoInts::Response, (), (sum))

struct Lamps {
  static constexpr std::string_view ros_name = "my_msgs/msg/Lamps";
  AtMost<std::deque<bool>, 2> lit;
  AtMost<std::string, 3> side;
};
BOOST_DESCRIBE_STRUCT(Lamps, (), (lit, side))

TEST(Type, WorksForAPluginsOwnTypes) {
  EXPECT_EQ(type_of<AddTwoInts>().hash,
            "RIHS01_e118de6bf5eeb66a2491b5bda11202e7b68f198d6f67922cf30364858239c81a");
  const Type& lamps = type_of<Lamps>();
  EXPECT_EQ(to_text(lamps.to_json(encode(Lamps{{true, false}, "aft"}))),
            R"({"lit":[true,false],"side":"aft"})");
  EXPECT_THAT([&] { lamps.from_json({{"lit", {true, true, true}}}); }, refuses_with("at most 2"));
  EXPECT_THAT([&] { lamps.from_json({{"side", "port"}}); }, refuses_with("at most 3"));
  EXPECT_THAT([] { decode<Lamps>(from_hex("0001000003000000010101000100000000")); },
              refuses_with("allows 2"));
}

}  // namespace
}  // namespace reins::ros
