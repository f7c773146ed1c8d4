#include <cmath>
#include <system_error>

#include <sys/timerfd.h>
#include <unistd.h>

#include <reins/runtime/ros/msg/geometry_msgs.hpp>
#include <reins/runtime/ros/type.hpp>

#include "links.hpp"
#include "roles.hpp"

namespace reins::bench {
namespace {

using Command = geometry_msgs::TwistStamped;

ros::Endpoint command_topic(const Settings& plan, Settings::Key key) {
  return {plan.text(key, required, ""), std::string(Command::ros_name)};
}

[[noreturn]] void serve(const RosNode& node) {
  node.open();
  for (;;) {
    pause();
  }
}

}  // namespace

void write_frames(const Settings& plan) {
  CanEnd bus("misc", plan.table("can"));
  bus.open([](const can::Frame&) {});
  const double erpm_per_mps = plan.number("erpm_per_mps", required, {1, 1e5}, "");
  const RosNode node(plan.table("ros"));
  node->subscribe(command_topic(plan, "from"), [&](std::span<const std::uint8_t> cdr) {
    const auto erpm = std::lround(ros::decode<Command>(cdr).twist.linear.x * erpm_per_mps);
    bus.send({.id = {0x301, true},
              .size = 4,
              .data = {0, 0, static_cast<std::uint8_t>(erpm >> 8), static_cast<std::uint8_t>(erpm)}});
  });
  serve(node);
}

void forward(const Settings& plan) {
  const RosNode node(plan.table("ros"));
  const ros::Link::Handle next = node->advertise(command_topic(plan, "to"), false);
  node->subscribe(command_topic(plan, "from"),
                  [&](std::span<const std::uint8_t> cdr) { node->publish(next, cdr); });
  serve(node);
}

void tick(const Settings& plan) {
  CanEnd bus("misc", plan.table("can"));
  bus.open([](const can::Frame&) {});
  const can::Frame frame = can::parse_frame(plan.text("frame", required, ""));
  const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  const itimerspec schedule{.it_interval = {0, 10'000'000}, .it_value = {1, 0}};
  timerfd_settime(timer, TFD_TIMER_ABSTIME, &schedule, nullptr);
  for (std::uint64_t ticks = 0; read(timer, &ticks, sizeof ticks) > 0;) {
    bus.send(frame);
  }
  throw std::system_error(errno, std::generic_category(), "timerfd");
}

}  // namespace reins::bench
