#include <cmath>
#include <limits>

#include <fmt/core.h>
#include <rapidcheck/gtest.h>

#include <reins/runtime/can/dbc.hpp>

#include "support/can_frames.hpp"
#include "support/files.hpp"

namespace reins::can {
namespace {

using test::any_within;
constexpr double infinity = std::numeric_limits<double>::infinity();

Signal dbc_signal(const std::string& layout, const std::string& more = "") {
  return parse_dbc(fmt::format("BO_ 1 F: 64 X\n SG_ S : {} \"\" X\n{}", layout, more), "a.dbc")
      .frames.at(0)
      .signal("S");
}

std::string written(const Signal& signal, double value) {
  Frame frame{.size = static_cast<std::uint8_t>(signal.bits.bytes_needed())};
  signal.write(frame, value);
  return to_string(frame).substr(4);
}

TEST(Signal, CountsBitsAsDbcDoes) {
  const Frame frame = parse_frame("001#C000000BB8");
  EXPECT_EQ(dbc_signal("7|2@0+ (1,0) [0|0]").read(frame), 3);
  EXPECT_EQ(dbc_signal("31|16@0+ (1,0) [0|0]").read(frame), 3000);
  EXPECT_EQ(dbc_signal("24|16@1+ (1,0) [0|0]").read(frame), 0xB80B);
  EXPECT_EQ(dbc_signal("6|2@1- (1,0) [0|0]").read(frame), -1);
}

TEST(Signal, ReadsDecimalsExactly) {
  EXPECT_EQ(dbc_signal("0|8@1+ (0.1,0) [0|0]").read(parse_frame("001#03")), 0.3);
  EXPECT_EQ(dbc_signal("0|8@1+ (0.1,-0.25) [0|0]").read(parse_frame("001#03")), 0.05);
  EXPECT_EQ(dbc_signal("0|8@1+ (1E-20,0) [0|0]").read(parse_frame("001#01")), 1e-20);
}

TEST(Signal, RoundsHalfAwayFromZero) {
  const Signal signal = dbc_signal("0|8@1- (0.01,0) [0|0]");
  EXPECT_EQ(written(signal, 0.285), "1D");
  EXPECT_EQ(written(signal, -0.285), "E3");
  EXPECT_EQ(written(signal, 0.2849), "1C");
}

TEST(Signal, SaturatesAtItsBits) {
  EXPECT_EQ(written(dbc_signal("0|8@1+ (1,0) [0|0]"), 256), "FF");
  EXPECT_EQ(written(dbc_signal("0|8@1+ (1,0) [0|0]"), -1), "00");
  EXPECT_EQ(written(dbc_signal("0|8@1- (1,0) [0|1000]"), 128), "7F");
  EXPECT_EQ(written(dbc_signal("0|8@1- (1,0) [0|0]"), -infinity), "80");
  EXPECT_EQ(written(dbc_signal("7|64@0+ (1,0) [0|0]"), infinity), "FFFFFFFFFFFFFFFF");
  EXPECT_EQ(written(dbc_signal("7|64@0- (1,0) [0|0]"), 1e19), "7FFFFFFFFFFFFFFF");
  Frame frame;
  dbc_signal("0|4@1+ (1,0) [0|0]").write_raw(frame, 17);
  EXPECT_EQ(frame.data[0], 15);
}

TEST(Signal, NeverRoundsOutOfItsRange) {
  EXPECT_EQ(written(dbc_signal("0|8@1- (0.1,0) [-0.25|0.25]"), 1), "02");
  EXPECT_EQ(written(dbc_signal("0|8@1- (0.1,0) [-0.3|0.3]"), -1), "FD");
  EXPECT_EQ(written(dbc_signal("0|8@1- (-1,0) [-2|5]"), 9), "FB");
}

TEST(Signal, RefusesNaN) { EXPECT_THROW(written(dbc_signal("0|8@1+ (1,0) [0|0]"), NAN), std::domain_error); }

TEST(Signal, HoldsFloats) {
  const Signal single = dbc_signal("0|32@1- (2,1) [0|0]", "SIG_VALTYPE_ 1 S : 1;");
  EXPECT_EQ(written(single, 4), "0000C03F");
  EXPECT_EQ(single.read(parse_frame("001#0000C03F")), 4);
  EXPECT_EQ(written(single, 1e300), "FFFF7F7F");
  const Signal twice = dbc_signal("7|64@0- (1,0) [-1.79769313486232E+308|2]", "SIG_VALTYPE_ 1 S : 2;");
  EXPECT_EQ(written(twice, 3), "4000000000000000");
  EXPECT_EQ(twice.read(parse_frame("001#BFF8000000000000")), -1.5);
}

std::string any_position(int max_length) {
  return fmt::format("{}|{}@{}{}", any_within(0, 440), any_within(1, max_length), any_within(0, 1),
                     *rc::gen::element('+', '-'));
}

RC_GTEST_PROP(Signal, RawValuesRoundTripAndTouchNoOtherBit, ()) {
  const Signal signal = dbc_signal(any_position(64) + " (1,0) [0|0]");
  const Frame before = test::any_frame();
  Frame other;
  other.data.fill(static_cast<std::uint8_t>(any_within(0, 255)));
  Frame frame = before;
  signal.write_raw(frame, signal.read_raw(other));
  RC_ASSERT(signal.read_raw(frame) == signal.read_raw(other));
  signal.write_raw(frame, signal.read_raw(before));
  RC_ASSERT(frame == before);
}

RC_GTEST_PROP(Signal, ValuesRoundTrip, ()) {
  const double scale = *rc::gen::element(1.0, 0.001, 0.00001, 0.0469, -0.5, 1 / 3.0, 250.0);
  const Signal signal =
      dbc_signal(fmt::format("{} ({},{}) [0|0]", any_position(32), scale, any_within(-400, 400) / 10.0));
  Frame source;
  for (std::uint8_t& byte : source.data) {
    byte = static_cast<std::uint8_t>(any_within(0, 255));
  }
  Frame frame;
  signal.write(frame, signal.read(source));
  RC_ASSERT(signal.read_raw(frame) == signal.read_raw(source));
}

}  // namespace
}  // namespace reins::can
