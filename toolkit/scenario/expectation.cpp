#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <reins/runtime/assembly/runtime.hpp>
#include <reins/runtime/transport/can_bus.hpp>
#include <reins/runtime/transport/ros_hub.hpp>
#include <reins/toolkit/scenario/expectation.hpp>

namespace reins {
namespace {

// A float32 field that was given 0.1 equals 0.1.
bool same(const Json& a, const Json& b) {
  if (!a.is_number() || !b.is_number()) {
    return a == b;
  }
  const auto x = a.to_number<double>();
  const auto y = b.to_number<double>();
  return x == y || (a.is_double() && x == static_cast<double>(static_cast<float>(y)));
}

}  // namespace

Expectation::Expectation(const Settings& settings, Scenario::Span span, Runtime& runtime)
    : origin_(settings.origin()), span_(span), is_event_(settings.has("actor") || settings.has("event")) {
  const Json absent = settings.json("absent", "true, or the id or topic that must not appear");
  if (!absent.is_null() && !absent.is_string() && !absent.is_bool()) {
    settings.refuse("absent", "expected true, or an id or a topic in quotes");
  }
  absent_ = absent.is_string() || absent == true;
  if (!is_event_ || settings.has("max_age_s")) {
    max_age_ = settings.duration("max_age_s", 200ms, {0, 1e6}, "the oldest that still counts");
  }
  if (is_event_) {
    read_event(settings, runtime);
  } else if (settings.has("bus")) {
    read_frame(settings, runtime);
  } else {
    read_message(settings, runtime);
  }
}

void Expectation::read_frame(const Settings& settings, Runtime& runtime) {
  const std::string name = settings.text("bus", required, "a CAN bus of the configuration");
  const CanBus& bus = *settings.citing("bus", [&] { return &runtime.can_bus(name); });
  can::Id id;
  if (absent_) {
    const std::string text = settings.text("absent", required, "an id as cansend spells it");
    id = settings.citing("absent", [&] { return can::parse_id(text); });
  } else if (const auto frame_name = settings.optional_text("name", "a frame of the bus's database")) {
    const can::FrameLayout* layout =
        settings.citing("name", [&] { return &bus.database().frame(*frame_name); });
    const std::string signal_name = settings.text("signal", required, "one of that frame's signals");
    const can::Signal* signal = settings.citing("signal", [&] { return &layout->signal(signal_name); });
    id = layout->id;
    read_comparison(settings, signal_name, [signal](const Json& frame) {
      return Json(signal->read(can::parse_frame(frame.as_string())));
    });
  } else {
    const std::string text = settings.text("frame", required, "as cansend spells it");
    const can::Frame frame = settings.citing("frame", [&] { return can::parse_frame(text); });
    id = frame.id;
    objection_ = [wanted = can::to_string(frame)](const Json& seen) {
      return seen.as_string() == wanted
                 ? ""
                 : fmt::format("expected {}, saw {}", wanted, seen.as_string().c_str());
    };
  }
  subject_ = name + " " + can::to_string(id);
  frame_id_ = id;
}

void Expectation::read_message(const Settings& settings, Runtime& runtime) {
  const char* key = settings.has("service")             ? "service"
                    : absent_ && !settings.has("topic") ? "absent"
                                                        : "topic";
  const std::string name =
      settings.text(key, required, "an expectation has a topic, a service, a bus or an actor");
  subject_ = settings.citing(key, [&] { return runtime.ros().node().resolve(name); });
  if (const auto field = absent_ ? std::nullopt : settings.optional_text("field", "such as twist.linear.x")) {
    read_comparison(settings, *field, [path = *field](const Json& message) {
      const Json* value = find_field(message, path);
      return value != nullptr ? *value : Json("no such field");
    });
  }
}

void Expectation::read_event(const Settings& settings, Runtime& runtime) {
  const std::string actor = settings.text("actor", required, "the actor that reports the event");
  settings.citing("actor", [&] { runtime.actor(actor); });
  const char* key = absent_ && !settings.has("event") ? "absent" : "event";
  subject_ = actor + " " + settings.text(key, required, "the event's name");
  event_text_ = settings.text("text", "", "words that its text must contain");
}

void Expectation::read_comparison(const Settings& settings, std::string what,
                                  std::function<Json(const Json&)> pick) {
  std::function<bool(const Json&)> matches;
  std::string wanted;
  if (settings.has("equals")) {
    const Json value = settings.json("equals", "the exact value");
    matches = [value](const Json& seen) { return same(seen, value); };
    wanted = to_text(value);
  } else {
    const double near = settings.number("near", required, {-1e18, 1e18}, "the value; or give equals");
    const double within = settings.number("within", required, {0, 1e18}, "how near");
    matches = [=](const Json& seen) {
      return seen.is_number() && std::abs(seen.to_number<double>() - near) <= within;
    };
    wanted = fmt::format("{} within {}", near, within);
  }
  objection_ = [what = std::move(what), pick = std::move(pick), matches, wanted](const Json& sample) {
    const Json seen = pick(sample);
    return matches(seen) ? "" : fmt::format("expected {} to be {}, saw {}", what, wanted, to_text(seen));
  };
}

void Expectation::saw(Time time, const std::function<Json()>& sample) {
  if (time > span_.until.value_or(span_.at) || span_.at - time > max_age_) {
    return;
  }
  const bool within_span = span_.until && time >= span_.at;
  if (is_event_ &&
      ((span_.until && !within_span) || sample().as_string().find(event_text_) == std::string::npos)) {
    return;
  }
  if (within_span && absent_) {
    fail(time, "it should be absent, but came");
  }
  const bool must_hold = within_span && time > span_.at && !is_event_ && !absent_;
  if (must_hold) {
    judge_latest(time);  // It may have grown too old.
  }
  seen_at_ = time;
  latest_ = objection_ ? sample() : Json();
  if (must_hold) {
    judge_latest(time);
  }
}

void Expectation::judge(Time now) {
  if (absent_) {
    if (!span_.until && seen_at_) {
      fail(*seen_at_, "it should be absent, but came");
    }
  } else if (!is_event_) {
    judge_latest(now);
  } else if (now == span_.until.value_or(span_.at) && !seen_at_) {
    fail(now, event_text_.empty() ? "no such event came" : fmt::format("none came with '{}'", event_text_));
  }
}

void Expectation::judge_latest(Time now) {
  if (!seen_at_ || now - *seen_at_ > max_age_) {
    fail(now, fmt::format("nothing came in the last {} s", to_seconds(max_age_)));
  } else if (const std::string why = objection_ ? objection_(latest_) : ""; !why.empty()) {
    fail(now, why);
  }
}

void Expectation::fail(Time now, const std::string& why) {
  if (failure_.empty()) {
    failure_ = fmt::format("{}: at {} s, {}: {}", origin_, to_seconds(now), subject_, why);
  }
}

}  // namespace reins
