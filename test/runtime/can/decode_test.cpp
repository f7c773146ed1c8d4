#include "support/process.hpp"

namespace reins::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Decode : public testing::Test {
 protected:
  Outcome decode(const std::string& log, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"can", "decode", "--db", database});
    options.push_back(scratch.write("a.log", log));
    return run_reins(options);
  }

  Scratch scratch;
  std::string database = scratch.write("a.dbc", R"(BO_ 1 FRAME: 2 X
 SG_ A : 0|8@1+ (0.25,0) [0|0] "" X
 SG_ B : 8|8@1- (1,0) [0|0] "" X
BO_ 2 WIDE: 8 X
 SG_ all : 0|64@1+ (1,0) [0|0] "" X
 SG_ real : 0|32@1- (1,0) [0|0] "" X
VAL_ 1 B -1 "\"off\"";
SIG_VALTYPE_ 2 real : 1;)");
};

TEST_F(Decode, PrintsJsonLines) {
  const Outcome outcome = decode(
      "(1.500000) can0 001#0500\n(1798216662.000020) c\"1 001#00FF\ncan0 002 [8] FF FF FF FF FF FF FF FF\n");
  EXPECT_EQ(outcome.out, R"({"t":1.5,"bus":"can0","name":"FRAME","signals":{"A":1.25,"B":0}}
{"t":1798216662.00002,"bus":"c\"1","name":"FRAME","signals":{"A":0,"B":-1},"labels":{"B":"\"off\""}}
{"t":null,"bus":"can0","name":"WIDE","signals":{"all":18446744073709551615,"real":null}}
)");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(Decode, CountsWhatItLeavesOut) {
  const std::string log =
      "(1.0) a 001#05\n(1.0) a 00000001#0000\n(1.0) a 003#\n(1.0) a 001#R\n(1.0) b 001#0000\n";
  const Outcome outcome = decode(log, {"--bus", "a"});
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("1 frame logged on"), HasSubstr("2 frames with no definition"),
                                 HasSubstr("1 frame shorter"), HasSubstr("1 frame with no data")));
  EXPECT_EQ(decode(log, {"--bus", "a", "--allow-short"}).out,
            R"({"t":1.0,"bus":"a","name":"FRAME","signals":{"A":1.25}})"
            "\n");
}

TEST_F(Decode, KeepsWhatCameBeforeABadLine) {
  const Outcome outcome = decode("(1.0) a 001#0500\n(2.0) a 001#0\n");
  EXPECT_THAT(outcome.out, HasSubstr("1.25"));
  EXPECT_THAT(outcome.err, HasSubstr("a.log:2: "));
  EXPECT_EQ(outcome.status, 2);
}

TEST_F(Decode, GivesEachInterfaceItsNetwork) {
  scratch.write("far/away/g.yml", "{name: g, id: 1}");
  database = scratch.write("a.yml",
                           "can_networks: {x: {received_frames: [{name: f, id: 1}]}, y: {received_frames: "
                           "['import!:@lib:g.yml']}}");
  const Outcome outcome =
      decode("(1.0) a 001#\n(2.0) b 001#\n",
             {"--bus", "x:b,y:a", "--app", "lib=" + (scratch.path() / "far/away").string()});
  EXPECT_EQ(outcome.out, R"({"t":1.0,"bus":"a","name":"g","signals":{}}
{"t":2.0,"bus":"b","name":"f","signals":{}}
)");
}

TEST_F(Decode, ShowsAPipesFramesAsTheyCome) {
  const std::string feed =
      R"({ echo '(1.0) a 001#0500'; until [ -s "$2" ]; do sleep 0.05; done; } | "$0" can decode --db "$1" - >"$2"; cat "$2")";
  Process pipe({"timeout", "50", "sh", "-c", feed, reins_program, database, scratch.path() / "out"});
  EXPECT_EQ(pipe.wait(), 0);
  EXPECT_THAT(pipe.out(), HasSubstr("1.25"));
}

}  // namespace
}  // namespace reins::test
