#include <deque>
#include <map>
#include <set>

#include <fmt/core.h>

#include <reins/runtime/assembly/runtime.hpp>
#include <reins/toolkit/judge/judge.hpp>
#include <reins/toolkit/judge/simulate.hpp>
#include <reins/toolkit/record/flight_recorder.hpp>
#include <reins/toolkit/scenario/expectation.hpp>
#include <reins/toolkit/scenario/player.hpp>
#include <reins/toolkit/scenario/trace.hpp>

namespace reins {
namespace {

/// Shows each expectation its subject.
class Expectations : public Observer {
 public:
  void read(const Scenario& scenario, Runtime& runtime) {
    for (const Settings& settings : scenario.settings().tables("expect")) {
      if (settings.has("driving")) {
        continue;  // The judge's.
      }
      const Scenario::Span span = scenario.span_of(settings);
      if (span.until > Time(scenario.duration())) {
        settings.refuse("until_s",
                        fmt::format("is after the scenario's end at {} s", to_seconds(scenario.duration())));
      }
      Expectation& added = expectations_.emplace_back(settings, span, runtime);
      by_subject_.emplace(added.subject(), &added);
      if (const auto id = added.frame_id()) {
        watched_ids_.insert(*id);
      }
      due_.emplace(span.at, &added);
      if (span.until) {
        due_.emplace(*span.until, &added);
      }
    }
  }

  Time next() const { return due_.empty() ? never : due_.begin()->first; }

  void judge(Time now) {
    for (; next() <= now; due_.erase(due_.begin())) {
      due_.begin()->second->judge(now);
    }
  }

  Verdict verdict() const {
    Verdict verdict{expectations_.size()};
    for (const Expectation& expectation : expectations_) {
      if (!expectation.failure().empty()) {
        verdict.failures.push_back(expectation.failure());
      }
    }
    return verdict;
  }

  void saw(Time time, const std::string& bus, const can::Frame& frame) override {
    if (watched_ids_.contains(frame.id)) {
      show(bus + " " + can::to_string(frame.id), time, [&] { return Json(can::to_string(frame)); });
    }
  }

  void saw(Time time, const SentMessage& message) override {
    show(message.name, time, [&] { return fields_of(message); });
  }

  void saw(const Event& event) override {
    show(event.actor + " " + event.name, event.time, [&] { return Json(event.text); });
  }

 private:
  void show(const std::string& subject, Time time, const std::function<Json()>& sample) {
    for (auto [entry, end] = by_subject_.equal_range(subject); entry != end; ++entry) {
      entry->second->saw(time, sample);
    }
  }

  std::deque<Expectation> expectations_;
  std::multimap<std::string, Expectation*> by_subject_;
  std::set<can::Id> watched_ids_;  ///< Spelling every frame's id would take a seventh of a run.
  std::multimap<Time, Expectation*> due_;
};

}  // namespace

Verdict simulate(Scenario& scenario, const SimulationOptions& options) {
  Expectations expectations;
  std::optional<soak::Judge> judge;
  Observers observers;
  observers.add(&expectations);
  observers.add(options.observer);
  auto config = options.load ? options.load() : scenario.load_config();
  record::FlightRecorder recorder(Timing::virtual_time, options.record);
  Runtime runtime(std::move(config), recorder.listening({.observer = &observers, .wire = options.wire}));
  runtime.journal().set_log_level(options.log_level);
  Player player(scenario, runtime);
  expectations.read(scenario, runtime);
  if (scenario.settings().flag("check_promises", false, "also check the safety promises, as a soak does")) {
    observers.add(&judge.emplace(scenario, runtime));
  }
  scenario.finish();

  recorder.start(runtime);
  runtime.start();
  Engine& engine = runtime.engine();
  const Time end(scenario.duration());
  for (Time now = Time::min(); now < end;) {
    now = std::min({player.next(), expectations.next(), end});
    engine.advance_to(now);
    while (player.next() == now) {
      player.play_next();
      engine.settle();
    }
    engine.fire_timers();
    expectations.judge(now);
  }
  if (options.at_end) {
    options.at_end(runtime);
  }
  if (!recorder.finish(runtime)) {
    throw std::runtime_error("could not write the whole recording");
  }
  Verdict verdict = expectations.verdict();
  if (judge) {
    ++verdict.expectations;
    verdict.findings = judge->finish(end);
    if (verdict.findings.violation) {
      verdict.failures.push_back(soak::describe(*verdict.findings.violation));
    }
  }
  return verdict;
}

}  // namespace reins
