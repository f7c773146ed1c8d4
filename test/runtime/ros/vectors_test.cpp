// Against bodies and hashes that other implementations made.

#include <sstream>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <reins/runtime/ros/msg/rmw_dds_common.hpp>
#include <reins/runtime/ros/type.hpp>

#include "support/files.hpp"

namespace reins::ros {
namespace {

constexpr std::size_t vectors_limit = 1 << 20;

TEST(RealVectors, EveryBodyAndHashIsEqual) {
  REQUIRE_REAL_DATA(file, "ros2-vectors.json");
  const Json all = boost::json::parse(read_file(file, vectors_limit));
  int checked = 0;
  for (const Json& vector : all.at("vectors").as_array()) {
    const bool humble = vector.at("hash").is_null();
    const Type* type = humble ? &type_of<rmw_dds_common::humble::ParticipantEntitiesInfo>()
                              : find_type(vector.at("type").as_string());
    ASSERT_NE(type, nullptr) << to_text(vector.at("type"));
    SCOPED_TRACE(type->name);
    EXPECT_EQ(type->dds_name, vector.at("dds_type").as_string().c_str());
    EXPECT_TRUE(humble || type->hash == vector.at("hash").as_string().c_str()) << type->hash;
    const Bytes body = from_hex(vector.at("cdr_le").as_string());
    EXPECT_EQ(to_hex(type->from_json(vector.at("value"))), to_hex(body));
    EXPECT_EQ(to_text(type->to_json(body)), to_text(vector.at("value")));
    if (const Json* big = vector.as_object().if_contains("cdr_be")) {
      EXPECT_EQ(to_text(type->to_json(from_hex(big->as_string()))), to_text(vector.at("value")));
    }
    ++checked;
  }
  for (const Json& service : all.at("services").as_array()) {
    const std::string name = service.at("type").as_string().c_str();
    if (!name.starts_with("example_interfaces/")) {
      EXPECT_EQ(find_type(name)->hash, service.at("hash").as_string().c_str());
      EXPECT_EQ(find_type(name + "_Request")->hash, service.at("request_hash").as_string().c_str());
      EXPECT_EQ(find_type(name + "_Response")->hash, service.at("response_hash").as_string().c_str());
      ++checked;
    }
  }
  EXPECT_GE(checked, 27);
}

TEST(RealVectors, AutowaresHashesAreEqual) {
  REQUIRE_REAL_DATA(file, "ros-interfaces/SOURCE.md");
  std::istringstream words(read_file(file, vectors_limit));
  int checked = 0;
  for (std::string word, bar, hash; words >> word;) {
    if (word.find("_msgs/msg/") != std::string::npos || word.find("_msgs/srv/") != std::string::npos) {
      words >> bar >> hash;
      ASSERT_NE(find_type(word), nullptr) << word;
      EXPECT_EQ(find_type(word)->hash, "RIHS01_" + hash) << word;
      ++checked;
    }
  }
  EXPECT_GE(checked, 21);
}

}  // namespace
}  // namespace reins::ros
