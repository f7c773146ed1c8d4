#include <iostream>

#include <fmt/core.h>

#include <reins/runtime/record/recording.hpp>
#include <reins/runtime/record/replay.hpp>
#include <reins/runtime/record/stops.hpp>

#include "trace_file.hpp"
#include "verbs.hpp"

namespace reins::cli {
namespace {

constexpr std::size_t shown_divergences = 20;

struct ReplayArguments {
  std::string file;
  std::vector<std::string> assignments;
  std::optional<std::string> trace;
};

void print_stop(std::ostream& out, const record::RecordedStop& stop) {
  out << fmt::format("Stop at {:.3f} s\n  cause     {}\n", to_seconds(stop.time), printable(stop.cause));
  const std::string from = stop.speed_mps ? fmt::format("{:.2f} m/s", *stop.speed_mps) : "an unknown speed";
  out << (stop.delay
              ? fmt::format("  delay     {:.3f} s from {} to a standstill\n", to_seconds(*stop.delay), from)
              : fmt::format("  delay     unknown: no standstill was measured after {}\n", from));
  const bool whole = stop.delay && !stop.speed_was_lost;
  out << fmt::format("  distance  {}{:.2f} m\n", whole ? "" : "at least ", stop.distance_m);
}

int print_outcome(std::ostream& out, const record::Replay& replay, Time end) {
  const std::vector<record::Divergence> divergences = replay.divergences();
  for (std::size_t index = 0; index < std::min(divergences.size(), shown_divergences); ++index) {
    const auto& [time, actor, difference] = divergences[index];
    out << fmt::format("{} at {:.6f} s: {}: {}\n  recorded  {}\n  replayed  {}\n",
                       index == 0 ? "First divergence" : "Also", to_seconds(time), printable(actor),
                       printable(difference.field), printable(difference.recorded),
                       printable(difference.replayed));
  }
  const auto gap = replay.gap();
  if (gap) {
    out << fmt::format("The recording lost records before {:.3f} s, so it is replayed only in part\n",
                       to_seconds(*gap));
  }
  const bool whole = !gap && replay.turns() > 0;
  out << fmt::format("{}: {} turns in {:.3f} s replayed with {}\n",
                     !divergences.empty() ? "DIVERGED"
                     : whole              ? "SAME"
                                          : "INCOMPLETE",
                     replay.turns(), to_seconds(end),
                     divergences.empty()       ? "no difference"
                     : divergences.size() == 1 ? "1 field that differs"
                                               : fmt::format("{} fields that differ", divergences.size()));
  return divergences.empty() && whole ? success : failed;
}

int replay_file(const ReplayArguments& given) {
  record::Recording recording(given.file);
  const record::Setup& setup = recording.setup();
  std::optional<record::Replay> replay;
  if (!setup.is_black_box) {
    replay.emplace(setup, given.assignments);
  } else if (!given.assignments.empty()) {
    throw BadInput("a black box starts mid-run, so it cannot be rerun with --set");
  }
  TraceFile trace(given.trace, given.file);
  std::ostream& out = trace.results();
  if (!recording.was_closed()) {
    std::cerr << "The file was not closed; it is read as far as it goes\n";
  }

  record::StopFinder finder;
  Time end;
  while (const auto record = recording.next()) {
    end = record->time;
    finder.take(*record);
    if (Observer* observer = trace.observer()) {
      record::show(*record, *observer);
    }
    if (replay) {
      replay->play(*record);
    } else if (record->kind == record::Kind::event) {
      const Event event = record::event_in(*record);
      out << fmt::format("{:<7} {:8.3f} {}: {}\n", name_of(event.severity), to_seconds(event.time),
                         printable(event.actor), printable(event.text));
    }
  }
  trace.finish();
  for (const record::RecordedStop& stop : finder.stops()) {
    print_stop(out, stop);
  }
  return replay ? print_outcome(out, *replay, end) : success;
}

}  // namespace

void add_replay(CLI::App& app) {
  const auto given = std::make_shared<ReplayArguments>();
  CLI::App& command = *app.add_subcommand("replay", "Rerun a recording and compare, or read a black box");
  command.add_option("FILE", given->file, "From --record, or a black box")->required();
  command.add_option("--set", given->assignments, "Override a recorded setting")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  TraceFile::add_option(command, given->trace);
  on_run(command, [given] {
    try {
      return replay_file(*given);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", given->file, error.what()));
    }
  });
}

}  // namespace reins::cli
