#include <fmt/core.h>

#include <reins/runtime/can/database.hpp>

#include "support/files.hpp"

namespace reins::can {
namespace {

using test::refuses_with;

class Cantastic : public testing::Test {
 protected:
  Database with_frame(const std::string& frame, const AppFolders& apps = {}) const {
    return load_database(
        scratch.write("car/can/root.yml", "can_networks:\n  main:\n    received_frames:\n    - " + frame),
        "main", apps);
  }
  FrameLayout with_signals(const std::string& signals) const {
    return with_frame("{name: f, id: 1, signals: [" + signals + "]}").frame("f");
  }
  double read(const std::string& keys, const std::string& payload) const {
    return with_signals("{name: s, " + keys + "}").signal("s").read(parse_frame("001#" + payload));
  }

  test::Scratch scratch;
};

TEST_F(Cantastic, CountsBitsFromTheTopOfEachByte) {
  EXPECT_EQ(read("value_start: 0, value_length: 1", "80"), 1);
  EXPECT_EQ(read("value_start: 0, value_length: 16", "3412"), 0x1234);
  EXPECT_EQ(read("value_start: 4, value_length: 12, endianness: big", "F123"), 0x123);
  EXPECT_EQ(read("value_start: 33, value_length: 14", "0000000041880000"), 1155);
  EXPECT_EQ(read("value_start: 0, value_length: 16, kind: enum, mapping: {1: a}", "0001"), 1);
  EXPECT_EQ(read("value_start: [{start: 0, length: 8}, {start: 12, length: 4}], endianness: big", "23F1"),
            0x123);
}

TEST_F(Cantastic, RoundsToThePrecision) {
  EXPECT_EQ(read("value_start: 0, value_length: 8, scale: '0.001'", "7B"), 0.12);
  EXPECT_EQ(read("value_start: 0, value_length: 8, scale: '0.001', precision: 3, offset: '-1'", "7B"),
            -0.877);
  EXPECT_EQ(read("value_start: 0, value_length: 8, scale: '0.5', kind: integer, sign: signed", "FD"), -2);
}

TEST_F(Cantastic, PutsStaticsIntoABlankFrame) {
  EXPECT_EQ(
      to_string(with_signals("{name: filler, kind: static, value_start: 0, value_length: 16, value: 0x4401},"
                             "{name: filler, kind: static, value_start: 20, value_length: 4, value: 010}")
                    .blank()),
      "001#44010A");
}

TEST_F(Cantastic, FollowsMergesAndLetsOwnKeysWin) {
  const FrameLayout layout =
      with_frame(
          "{anchors: [&a {value_length: 8, unit: V}, &b {<<: *a, unit: A, value_start: 0}],"
          " name: f, id: 1, signals: [{<<: [*b, *a], name: s, value_start: 8}]}")
          .frame("f");
  EXPECT_EQ(layout.signal("s").unit, "A");
  EXPECT_EQ(layout.size, 2);
}

TEST_F(Cantastic, FindsImports) {
  scratch.write("car/can/frames/near.yml", "\xEF\xBB\xBFname: near\r\nid: 1\r\nsignals: import!:signals.yml");
  scratch.write("car/can/frames/signals.yml", "- {name: s, value_start: 0, value_length: 8}");
  scratch.write("lib/priv/f.yml", "{name: above, id: 0x800, extended: true, frequency: 20}");
  scratch.write("elsewhere/f.yml", "{name: mapped, id: 1}");
  EXPECT_EQ(with_frame("import!:frames/near.yml").frame("near").size, 1);
  EXPECT_EQ(with_frame("import!:@lib:f.yml").frame("above").period, 20ms);
  EXPECT_EQ(with_frame("import!:@lib:f.yml", {{"lib", scratch.path() / "elsewhere"}}).frames.at(0).name,
            "mapped");
  EXPECT_EQ(
      with_frame("import!:@lib:f.yml\n    emitted_frames: [import!:../../lib/priv/f.yml]").frames.size(), 1);
}

TEST_F(Cantastic, NamesTheFileAndLineOfWhatIsWrong) {
  scratch.write("car/can/a.yml", "import!:b.yml");
  scratch.write("car/can/b.yml", "\nimport!:./a.yml");
  scratch.write("car/can/typo.yml", "name: f\nid: 1\nfrequence: 10");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"import!:a.yml", "b.yml:2: the imports of"},
      {"import!:none.yml", "root.yml:4: there is no file"},
      {"import!:@nowhere:f.yml", "no folder 'nowhere' beside or above"},
      {"import!:typo.yml", "typo.yml:3: unknown key 'frequence'; did you mean 'frequency'?"},
      {"&f {<<: *f}", "merges form a cycle"},
      {"{name: f}", "'id' is missing"},
      {"{name: f, id: 1, id: 2}", "given twice"},
      {"{name: f, id: 0x800}", "needs 'extended: true'"},
      {"{name: f, id: -1}", "whole number"},
      {"{name: f, id: 1}\n    - {name: g, id: 1}", "root.yml:5: the frame 'g' has the id or name"},
      {"{name: f, id: 1}\n    emitted_frames: [{name: g, id: 2}]", "'frequency' is missing"},
      {"{name: f, id: 1, signals: 3}", "expected a list"},
      {"{name: f", "root.yml:"},
      {"{name: f, id: 1, signals: [{name: s, value_start: 60, value_length: 8}]}", "from 1 to 4"},
      {"{name: f, id: 1, signals: [{name: s, value_start: 0, value_length: 8, scale: '0,1'}]}",
       "expected a number"},
      {"{name: f, id: 1, signals: [{name: s, kind: float}]}", "one of decimal"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { with_frame(each.first); }, refuses_with(each.second)) << each.first;
  }
}

TEST_F(Cantastic, NeedsAChoiceAmongNetworks) {
  const auto file =
      scratch.write("two.yaml", "can_networks: {a: {received_frames: [{name: f, id: 1}]}, b: }");
  EXPECT_EQ(load_database(file, "a").frames.size(), 1);
  EXPECT_THAT([&] { load_database(file, "c"); }, refuses_with("no network 'c'; the networks are: a, b"));
  EXPECT_THAT([&] { load_database(file, ""); }, refuses_with("choose a network"));
}

TEST_F(Cantastic, RefusesWhatIsTooLargeOrTooDeep) {
  EXPECT_THAT([&] { with_frame(std::string(2 << 20, ' ')); }, refuses_with("larger than the limit"));
  EXPECT_THAT([&] { with_frame(std::string(5000, '[')); }, refuses_with("nested too deeply"));
  std::string anchors = "&a0 {name: f}";
  for (int level = 0; level < 20; ++level) {
    scratch.write(fmt::format("car/can/{}.yml", level), fmt::format("import!:{}.yml", level + 1));
    anchors += fmt::format(", &a{1} {{<<: [*a{0}, *a{0}, *a{0}, *a{0}]}}", level, level + 1);
  }
  EXPECT_THAT([&] { with_frame("import!:0.yml"); }, refuses_with("nested more than 16 deep"));
  EXPECT_THAT([&] { with_frame("{anchors: [" + anchors + "], <<: *a15}"); },
              refuses_with("more than 200000 values"));
}

}  // namespace
}  // namespace reins::can
