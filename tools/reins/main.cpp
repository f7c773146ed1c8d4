#include <cstdio>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/text.hpp>

#include "verbs.hpp"

namespace reins::cli {
namespace {

int complain(const std::exception& error, int status) {
  std::fprintf(stderr, "reins: %s\n", printable(error.what()).c_str());
  return status;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Reins stands between driving software and a vehicle's CAN bus.", "reins");
  app.set_version_flag("--version", "reins " REINS_VERSION);
  app.require_subcommand(1);
  add_demo(app);
  add_run(app);
  add_check(app);
  add_sim(app);
  add_verify(app);
  add_replay(app);
  add_soak(app);
  add_ctl(app);
  add_console(app);
  add_can(app);
  add_ros(app);
  add_new(app);
  add_plugins(app);

  try {
    app.parse(argc, argv);
    return success;
  } catch (const CLI::RuntimeError& status) {
    return status.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? success : bad_input;
  }
}

}  // namespace

void on_run(CLI::App& command, std::function<int()> action) {
  command.callback([action = std::move(action)] { throw CLI::RuntimeError(action()); });
}

}  // namespace reins::cli

int main(int argc, char** argv) {
  try {
    return reins::cli::run_command_line(argc, argv);
  } catch (const reins::BadInput& error) {
    return reins::cli::complain(error, reins::cli::bad_input);
  } catch (const std::exception& error) {
    return reins::cli::complain(error, reins::cli::failed);
  }
}
