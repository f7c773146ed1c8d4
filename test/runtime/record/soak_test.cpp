#include "support/process.hpp"

namespace reins::test {
namespace {

using testing::HasSubstr;

Outcome soak_in(const Scratch& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"env", "-C", folder.path(), reins_program, "soak"});
  Process soak(arguments);
  const int status = soak.wait(280s);
  return {status, soak.out(), soak.err()};
}

class ShortSoak : public testing::TestWithParam<const char*> {};

TEST_P(ShortSoak, FindsNothingAndExercisesThePromises) {
  const bool slow = environment("REINS_SANITIZE").has_value();
  const Outcome soak = soak_in(Scratch(), {GetParam(), "--seeds", slow ? "1..2" : "1..30"});
  EXPECT_EQ(soak.status, 0) << soak.out << soak.err;
  if (slow) {
    return;  // So few seeds do not reach every promise.
  }
  for (const char* line :
       {"liveness", "promise 1 ", "promise 4 ", "promise 6 ", "promise 7 ", "  hang\n", "30 of 30 seeds"}) {
    EXPECT_THAT(soak.out, HasSubstr(line));
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, ShortSoak,
                         testing::Values("ovcs_mini_sim", "pacmod3_sim", "generic_sim", "generic_pacmod3_sim",
                                         "safety_island"));

TEST(Soak, FindsALaxTimeOutAndSavesAScenarioThatFails) {
  const Scratch folder;
  const Outcome soak = soak_in(folder, {"pacmod3_sim", "--seeds", "1..10", "--set", "commands.timeout_s=5"});
  ASSERT_EQ(soak.status, 1) << soak.out << soak.err;
  const std::filesystem::path saved = std::filesystem::directory_iterator(folder.path())->path();
  EXPECT_LT(std::filesystem::file_size(saved), 2500U);
  const Outcome again = run_reins({"sim", saved});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, HasSubstr("against promise"));
}

TEST(Soak, FindsAVehicleThatNeverDrives) {
  const Outcome soak =
      soak_in(Scratch(), {"pacmod3_sim", "--seeds", "1", "--set", "commands.control_topic=/other"});
  EXPECT_THAT(soak.out, HasSubstr("nothing drives the vehicle"));
}

// Each check is pointed at a signal that cannot pass it.
TEST(Soak, ChecksSteeringStandstillAndTopics) {
  for (const auto& [config, setting, finding] :
       {std::tuple{"generic_sim", "soak.steering=[{bus='can',frame='STEER_CMD',signal='counter',within=0}]",
                   "and not held at"},
        {"ovcs_mini_sim", "soak.standstill=[{bus='misc',frame='vesc_status',signal='erpm',min=1e6}]",
         "with no standstill since"},
        {"safety_island",
         "soak.braking=[{topic='/control/safety_island/approved_request',field='decision',min=3}]",
         "nothing brakes on /control/safety_island/approved_request"}}) {
    EXPECT_THAT(soak_in(Scratch(), {config, "--seeds", "1", "--set", setting}).out, HasSubstr(finding));
  }
}

TEST(Soak, RefusesBadInput) {
  const Scratch folder;
  for (const char* config : {"ovcs_mini", "safety_island_heartbeat"}) {
    EXPECT_THAT(soak_in(folder, {config}).err, HasSubstr("has no table [soak]"));
  }
  EXPECT_THAT(soak_in(folder, {"safety_island", "--set", "soak.braking=[{topic='/none',field='x'}]"}).err,
              HasSubstr("does not publish it"));
  EXPECT_THAT(
      soak_in(folder, {"safety_island", "--set", "soak.braking=[{topic='/diagnostics',field='status'}]"}).err,
      HasSubstr("is not a number in"));
  EXPECT_THAT(soak_in(folder, {"generic_sim", "--set", "soak.strat_s=1"}).err,
              HasSubstr("did you mean 'soak.start_s'"));
  for (const char* seeds : {"5..1", "1...3", "a..b", "1..", "1-5"}) {
    EXPECT_EQ(soak_in(folder, {"generic_sim", "--seeds", seeds}).status, 2) << seeds;
  }
}

}  // namespace
}  // namespace reins::test
