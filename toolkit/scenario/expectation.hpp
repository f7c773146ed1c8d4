#pragma once

#include <functional>
#include <optional>
#include <string>

#include <boost/json/value.hpp>

#include <reins/runtime/can/frame.hpp>
#include <reins/toolkit/scenario/scenario.hpp>

namespace reins {

class Runtime;

/// One `[[expect]]`, judged as the run goes.
class Expectation {
 public:
  /// Throws BadInput.
  Expectation(const Settings& settings, Scenario::Span span, Runtime& runtime);

  /// What it watches: "misc 00000301", "/odom" or "supervisor latched".
  const std::string& subject() const { return subject_; }
  /// Of the frame that it watches, if any.
  std::optional<can::Id> frame_id() const { return frame_id_; }
  const Scenario::Span& span() const { return span_; }

  /// Its subject was seen. `sample` gives a frame as text, a message's fields, or an event's text.
  void saw(Time time, const std::function<Json()>& sample);
  /// Called at `at_s` and at `until_s`, after everything else at that time.
  void judge(Time now);

  /// Empty while it holds.
  const std::string& failure() const { return failure_; }

 private:
  void read_frame(const Settings& settings, Runtime& runtime);
  void read_message(const Settings& settings, Runtime& runtime);
  void read_event(const Settings& settings, Runtime& runtime);
  void read_comparison(const Settings& settings, std::string what, std::function<Json(const Json&)> pick);
  void judge_latest(Time now);
  void fail(Time now, const std::string& why);

  std::string origin_;
  Scenario::Span span_;
  std::string subject_;
  std::optional<can::Id> frame_id_;
  Duration max_age_ = Duration::max();
  bool absent_ = false;
  bool is_event_ = false;
  std::string event_text_;
  /// Why a sample is wrong; empty if it is right.
  std::function<std::string(const Json&)> objection_;

  std::optional<Time> seen_at_;
  Json latest_;
  std::string failure_;
};

}  // namespace reins
