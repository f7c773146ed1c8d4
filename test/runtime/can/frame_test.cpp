#include <rapidcheck/gtest.h>

#include <reins/runtime/can/candump.hpp>
#include <reins/runtime/can/frame.hpp>

#include "support/can_frames.hpp"
#include "support/files.hpp"

namespace reins::can {
namespace {

using test::refuses_with;

TEST(FrameText, FollowsCansend) {
  EXPECT_EQ(parse_frame("2a0#dc.05"), (Frame{.id = {0x2A0}, .size = 2, .data = {0xDC, 0x05}}));
  EXPECT_EQ(parse_frame("00000123#"), (Frame{.id = {0x123, true}}));
  EXPECT_EQ(parse_frame("123#R4"), (Frame{.id = {0x123}, .size = 4, .remote = true}));
  EXPECT_EQ(parse_frame("123##5AB"),
            (Frame{.id = {0x123}, .size = 1, .fd = true, .bit_rate_switch = true, .data = {0xAB}}));
  EXPECT_EQ(to_string(parse_frame("123##0010203040506070809")), "123##0010203040506070809000000");
}

TEST(FrameText, RefusesWhatIsNoFrame) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2A0", "not a CAN frame"},
      {"12#00", "3 hexadecimal digits"},
      {"-12#00", "3 hexadecimal digits"},
      {"800#00", "above 7FF"},
      {"20000000#00", "above 1FFFFFFF"},
      {"123#0", "pairs"},
      {"123#0G", "pairs"},
      {"123#00.", "pairs"},
      {"123#R9", "0 to 8"},
      {"123##", "flags"},
      {"123#" + std::string(18, '0'), "at most 8"},
      {"123##0" + std::string(130, '0'), "at most 64"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { parse_frame(each.first); }, refuses_with(each.second)) << each.first;
  }
}

RC_GTEST_PROP(FrameText, RoundTrips, ()) {
  const Frame frame = test::any_frame();
  RC_ASSERT(parse_frame(to_string(frame)) == frame);
}

RC_GTEST_PROP(LogLine, RoundTrips, (std::uint32_t seconds)) {
  const Frame frame = test::any_frame();
  const Duration time = seconds * 1s + *rc::gen::inRange(0, 1'000'000) * 1us;
  const std::string line(to_log_line(time, "can0", frame).view());
  const LogEntry entry = parse_log_line(std::string_view(line).substr(0, line.size() - 1));
  RC_ASSERT(entry.frame == frame && entry.time == time && entry.interface == "can0");
}

}  // namespace
}  // namespace reins::can
