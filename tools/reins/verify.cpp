#include <fmt/core.h>

#include <reins/runtime/base/text.hpp>
#include <reins/runtime/scenario/verify.hpp>

#include "operands.hpp"
#include "verbs.hpp"

namespace reins::cli {

void add_verify(CLI::App& app) {
  struct Arguments {
    std::string config;
    std::vector<std::string> assignments;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(
      "verify", "Drive a simulated vehicle through the checks that every vehicle must pass");
  add_config_options(command, given->config, given->assignments);
  on_run(command, [given] {
    bool passed = true;
    for (const auto& [promise, failure] :
         verify_vehicle([&] { return load_config(given->config, given->assignments); })) {
      fmt::print("{}\n", printable(failure.empty() ? "PASS " + promise
                                                   : fmt::format("FAIL {}: {}", promise, failure)));
      passed &= failure.empty();
    }
    return passed ? success : failed;
  });
}

}  // namespace reins::cli
