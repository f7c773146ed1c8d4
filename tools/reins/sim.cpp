#include <fmt/core.h>

#include <reins/runtime/base/text.hpp>
#include <reins/runtime/scenario/simulate.hpp>

#include "trace_file.hpp"
#include "verbs.hpp"

namespace reins::cli {
namespace {

struct SimArguments {
  std::vector<std::string> scenarios;
  std::optional<std::string> trace;
  std::optional<std::string> record;
};

bool run_scenario(const std::string& name, const SimArguments& given) {
  Scenario scenario(Config::read(name));
  TraceFile trace(given.trace, name);
  const Verdict verdict = simulate(scenario, {.observer = trace.observer(), .record = given.record});
  trace.finish();
  for (const std::string& failure : verdict.failures) {
    trace.results() << printable(failure) << '\n';
  }
  trace.results() << fmt::format("{} {}: {} of {} expectations held\n",
                                 verdict.failures.empty() ? "PASS" : "FAIL", printable(name),
                                 verdict.expectations - verdict.failures.size(), verdict.expectations);
  return verdict.failures.empty();
}

}  // namespace

void add_sim(CLI::App& app) {
  const auto given = std::make_shared<SimArguments>();
  CLI::App& command =
      *app.add_subcommand("sim", "Run scenarios in virtual time, and check their expectations");
  command.add_option("SCENARIO", given->scenarios, "Scenario files")->required();
  TraceFile::add_option(command, given->trace);
  command.add_option("--record", given->record, "Record the run as MCAP, for `reins replay`")
      ->type_name("FILE");
  on_run(command, [given] {
    if ((given->trace || given->record) && given->scenarios.size() > 1) {
      throw BadInput(fmt::format("{} takes one scenario at a time", given->trace ? "--trace" : "--record"));
    }
    if (given->record && given->record == given->trace) {
      throw BadInput("--trace and --record need a file each");
    }
    bool passed = true;
    for (const std::string& name : given->scenarios) {
      passed &= run_scenario(name, *given);
    }
    return passed ? success : failed;
  });
}

}  // namespace reins::cli
