#include <reins/runtime/config/config.hpp>

#include "support/files.hpp"

namespace reins::test {
namespace {

double timeout_of(Config& config) {
  const double timeout = config.root().table("watch").number("timeout_s", 0.5, {0.01, 10}, "how long");
  config.finish();
  return timeout;
}

double timeout_in(std::string_view toml) { return timeout_of(*Config::parse(toml, "car.toml")); }

TEST(Config, TakesTheDefaultOrTheGivenValue) {
  EXPECT_EQ(timeout_in(""), 0.5);
  EXPECT_EQ(timeout_in("[watch]\ntimeout_s = 1"), 1.0);
  EXPECT_EQ(timeout_in("watch.timeout_s = 1.0"), 1.0);
}

TEST(Config, ReadsAFileAsWindowsSavesIt) {
  EXPECT_EQ(timeout_in("\xEF\xBB\xBF[watch]\r\n\r\ntimeout_s = 2\r\n"), 2.0);
}

TEST(Config, RefusesAnUnknownKeyWithItsLineAndTheNearest) {
  EXPECT_THAT([] { timeout_in("[watch]\ntimout_s = 1"); },
              refuses_with("car.toml:2: unknown key 'watch.timout_s'; did you mean 'watch.timeout_s'?"));
  EXPECT_THAT([] { timeout_in("\n[wach]\ntimeout_s = 1"); },
              refuses_with("car.toml:3: unknown key 'wach.timeout_s'; did you mean 'watch.timeout_s'?"));
}

TEST(Config, RefusesAValueOfTheWrongTypeOrOutOfRange) {
  for (const std::string value : {"11", "0", "\"1\"", "nan", "inf", "true", "[1]"}) {
    EXPECT_THAT(
        [&] { timeout_in("[watch]\ntimeout_s = " + value); },
        refuses_with("car.toml:2: watch.timeout_s: expected a number from 0.01 to 10, found " + value));
  }
}

TEST(Config, RefusesBrokenTomlWithItsLine) {
  EXPECT_THAT([] { timeout_in("[watch]\ntimeout_s = 1,5"); }, refuses_with("car.toml:2: "));
}

TEST(Config, ExtendsAnotherFileAndResolvesPathsFromTheFileThatGivesThem) {
  const Scratch scratch;
  scratch.write("base/base.toml", "map = \"a.csv\"\n[watch]\ntimeout_s = 2\nlimit = 3");
  const auto config =
      Config::load(scratch.write("car.toml", "extends = \"base/base.toml\"\nwatch.limit = false"));
  EXPECT_EQ(config->root().file("map", ""), std::filesystem::canonical(scratch.path()) / "base/a.csv");
  EXPECT_EQ(config->root().table("watch").optional_number("limit", {0, 9}, ""), std::nullopt);
  EXPECT_EQ(timeout_of(*config), 2.0);
}

TEST(Config, RefusesACycleOfExtends) {
  const Scratch scratch;
  scratch.write("a.toml", "extends = \"b.toml\"");
  EXPECT_THAT([&] { Config::load(scratch.write("b.toml", "extends = \"./a.toml\"")); },
              refuses_with("a cycle"));
}

TEST(Config, RefusesAKeyOfTooManyPartsHoweverTheyAreSpelt) {
  for (const std::string part : {".a", " .\t-", R"(."=,\"")", R"(.'\')", ".''"}) {
    std::string key = "a";
    for (int parts = 1; parts < 100'000; ++parts) {
      key += part;
    }
    EXPECT_THAT([&] { timeout_in("\n[" + key + "]"); }, refuses_with("car.toml:2: nested more than 32 deep"));
  }
  EXPECT_EQ(timeout_in("# " + std::string(100, '.')), 0.5);
}

TEST(Config, SetTakesTomlOrABareWord) {
  const auto config = Config::parse("[watch]\ntimeout_s = 2", "car.toml");
  config->set("watch.timeout_s=3");
  config->set("watch.topic = /cmd_vel");
  EXPECT_EQ(config->root().table("watch").text("topic", required, ""), "/cmd_vel");
  EXPECT_EQ(timeout_of(*config), 3.0);
  EXPECT_THAT([&] { config->set("watch"); }, refuses_with("expected KEY=VALUE"));
}

TEST(Config, KeepsKeysInTheOrderWritten) {
  EXPECT_THAT(Config::parse("z = 1\nm = false\na = 2", "car.toml")->root().keys(),
              testing::ElementsAre("z", "a"));
}

}  // namespace
}  // namespace reins::test
