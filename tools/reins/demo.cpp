#include <cmath>
#include <cstdio>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include <reins/runtime/admin/views.hpp>
#include <reins/runtime/base/paths.hpp>
#include <reins/runtime/host/runtime.hpp>

#include "session.hpp"
#include "verbs.hpp"

namespace reins::cli {
namespace {

/// Prints the drive as it goes, from what the console shows of it.
class Commentary {
 public:
  void watch(Runtime& runtime, bool last) {
    status_ = views::status(runtime);
    const double time = to_seconds(runtime.clock().now());
    if (last) {
      sum_up();
    } else if (time >= next_line_s_) {
      if (next_line_s_ == 0) {
        fmt::print("\n time  level   commands       m/s    x m    y m heading\n");
      }
      next_line_s_ += 1;
      fmt::print("{:5.1f}  {:<7} {:<12} {:5.2f} {:6.2f} {:6.2f} {:7.0f}\n", time, word("arbiter.level"),
                 word("velocity_freshness.samples"), number("speed_fusion.speed_mps"),
                 number("odometry.pose.x_m"), number("odometry.pose.y_m"),
                 number("odometry.pose.heading_rad") * 180 / M_PI);
      std::fflush(stdout);
    }
  }

 private:
  void sum_up() const {
    const double error = std::hypot(number("odometry.pose.x_m") - number("simulator.pose.x_m"),
                                    number("odometry.pose.y_m") - number("simulator.pose.y_m"));
    fmt::print(
        "\nThe truck drove {:.1f} m, and /odom ended {:.1f} cm from where it truly is.\n"
        "Its commands are {}, and its speed is {:.2f} m/s.\n\n"
        "Try next:\n"
        "  tools/run run ovcs_mini_sim --web 8080      leave it running; ROS 2 drives it on /cmd_vel_nav\n"
        "  tools/run ctl why                           ask why it stands still, from another terminal\n"
        "  tools/run sim pacmod3_curve                 a car under Autoware, in virtual time\n",
        number("simulator.driven_m"), error * 100, word("velocity_freshness.samples"),
        number("speed_fusion.speed_mps"));
  }

  double number(const std::string& path) const {
    const Json* value = find_field(status_, "state." + path);
    return value != nullptr && value->is_number() ? value->to_number<double>() : 0;
  }

  std::string word(const std::string& path) const {
    const Json* value = find_field(status_, "state." + path);
    return value != nullptr && value->is_string() ? value->get_string().c_str() : "-";
  }

  Json status_;
  double next_line_s_ = 0;
};

int run_demo() {
  Commentary commentary;
  SessionOptions options{
      .play = Scenario(Config::read(shipped_config_folder() / "scenarios/figure_of_eight.toml")),
      .web = "0",
      .log_level = Severity::warning,
      .watch = [&](Runtime& runtime, bool last) { commentary.watch(runtime, last); }};
  auto config = options.play->load_config();
  // The truck is not real, and the machine may be a virtual one that stalls.
  for (const char* limit : {"supervisor.lease_s", "runtime.hang_limit_s", "radio.timeout_s",
                            "can.ovcs.silence_s", "can.misc.silence_s"}) {
    config->set(fmt::format("{}=0.5", limit));
  }
  fmt::print(
      "The simulated OVCS Mini. Its radio hands it to ROS, a planner drives a figure of eight and goes "
      "quiet,\n"
      "and Reins stops the truck.\n\n");
  return run_session(std::move(config), std::move(options));
}

}  // namespace

void add_demo(CLI::App& app) {
  on_run(*app.add_subcommand("demo", "Drive a simulated truck through a figure of eight"), run_demo);
}

}  // namespace reins::cli
