#include <fstream>
#include <iostream>

#include <fmt/core.h>

#include <reins/runtime/base/text.hpp>
#include <reins/runtime/scenario/simulate.hpp>
#include <reins/runtime/scenario/trace.hpp>

#include "verbs.hpp"

namespace reins::cli {
namespace {

bool run_scenario(const std::string& name, Scenario& scenario, Observer* trace, std::ostream& results) {
  const Verdict verdict = simulate(scenario, {.observer = trace});
  for (const std::string& failure : verdict.failures) {
    results << printable(failure) << '\n';
  }
  results << fmt::format("{} {}: {} of {} expectations held\n", verdict.failures.empty() ? "PASS" : "FAIL",
                         printable(name), verdict.expectations - verdict.failures.size(),
                         verdict.expectations);
  return verdict.failures.empty();
}

int run_traced(const std::string& name, const std::string& destination) {
  Scenario scenario(Config::read(name));
  std::error_code absent;
  if (std::filesystem::equivalent(name, destination, absent)) {
    throw BadInput(fmt::format("the trace would overwrite the scenario {}", name));
  }
  std::ofstream file;
  if (destination != "-") {
    file.open(destination);
    if (!file) {
      throw BadInput(fmt::format("cannot write {}: {}", destination, std::generic_category().message(errno)));
    }
  }
  std::ostream& out = file.is_open() ? file : std::cout;
  Trace trace(out);
  const bool passed = run_scenario(name, scenario, &trace, file.is_open() ? std::cout : std::cerr);
  if (!out.flush()) {
    throw std::runtime_error(fmt::format("could not write the whole trace to {}", destination));
  }
  return passed ? success : failed;
}

}  // namespace

void add_sim(CLI::App& app) {
  struct Arguments {
    std::vector<std::string> scenarios;
    std::optional<std::string> trace;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("sim", "Run scenarios in virtual time, and check their expectations");
  command.add_option("SCENARIO", given->scenarios, "Scenario files")->required();
  command
      .add_option("--trace", given->trace,
                  "Write every frame, message and event as JSON lines; - is standard output")
      ->type_name("FILE");
  on_run(command, [given] {
    if (given->trace) {
      if (given->scenarios.size() > 1) {
        throw BadInput("--trace takes one scenario at a time");
      }
      return run_traced(given->scenarios.front(), *given->trace);
    }
    bool passed = true;
    for (const std::string& name : given->scenarios) {
      Scenario scenario(Config::read(name));
      passed &= run_scenario(name, scenario, nullptr, std::cout);
    }
    return passed ? success : failed;
  });
}

}  // namespace reins::cli
