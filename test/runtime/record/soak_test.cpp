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
  const Outcome soak = soak_in(Scratch(), {GetParam(), "--seeds", "1..30"});
  EXPECT_EQ(soak.status, 0) << soak.out << soak.err;
  for (const char* line :
       {"liveness", "promise 1 ", "promise 4 ", "promise 6 ", "promise 7 ", "  hang\n", "30 of 30 seeds"}) {
    EXPECT_THAT(soak.out, HasSubstr(line));
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, ShortSoak, testing::Values("ovcs_mini_sim", "pacmod3_sim", "generic_sim"));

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

TEST(Soak, RefusesBadInput) {
  const Scratch folder;
  EXPECT_THAT(soak_in(folder, {"ovcs_mini"}).err, HasSubstr("has no table [soak]"));
  EXPECT_THAT(soak_in(folder, {"generic_sim", "--set", "soak.strat_s=1"}).err,
              HasSubstr("did you mean 'soak.start_s'"));
  for (const char* seeds : {"5..1", "1...3", "a..b", "1..", "1-5"}) {
    EXPECT_EQ(soak_in(folder, {"generic_sim", "--seeds", seeds}).status, 2) << seeds;
  }
}

}  // namespace
}  // namespace reins::test
