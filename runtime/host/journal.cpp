#include <pthread.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <reins/runtime/base/text.hpp>
#include <reins/runtime/host/journal.hpp>
#include <reins/runtime/host/scheduling.hpp>

namespace reins {
namespace {

constexpr std::size_t kept_events = 1000;
constexpr std::size_t max_text_bytes = 1000;
constexpr Duration rarely = 5s;

spdlog::level::level_enum level_of(Severity severity) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  return levels.at(static_cast<std::size_t>(severity));
}

}  // namespace

Journal::Journal(Timing timing, Observer* observer) : observer_(observer) {
  auto sink = std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
  if (timing == Timing::real_time) {
    writer_ = std::make_shared<spdlog::details::thread_pool>(kept_events, 1, [] {
      pthread_setname_np(pthread_self(), "log");
      work_in_the_background();
    });
    log_ = std::make_shared<spdlog::async_logger>("reins", sink, writer_,
                                                  spdlog::async_overflow_policy::overrun_oldest);
  } else {
    log_ = std::make_shared<spdlog::logger>("reins", sink);
  }
  // Virtual time has no date, and its log is the same each time.
  log_->set_pattern(timing == Timing::real_time ? "%Y-%m-%dT%H:%M:%S.%e%z %^%-7l%$ %v" : "%^%-7l%$ %v");
}

void Journal::record(Event event) {
  event.text = printable(event.text.substr(0, max_text_bytes));
  log_->log(level_of(event.severity), "{:8.3f} {}: {}", to_seconds(event.time), event.actor, event.text);
  if (observer_ != nullptr) {
    observer_->saw(event);
  }
  auto kept = std::make_shared<const Event>(std::move(event));
  const std::lock_guard lock(mutex_);
  if (recent_.size() == kept_events) {
    recent_.pop_front();
  }
  recent_.push_back(std::move(kept));
  ++count_;
}

void Journal::record_rarely(Event event, const std::string& subject) {
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(quiet_until_, [&](const auto& entry) { return entry.second <= event.time; });
    if (quiet_until_.size() == kept_events ||
        !quiet_until_.emplace(event.actor + '/' + event.name + '/' + subject, event.time + rarely).second) {
      return;
    }
  }
  record(std::move(event));
}

std::vector<Event> Journal::recent() const {
  std::uint64_t none = 0;
  return since(none);
}

std::vector<Event> Journal::since(std::uint64_t& seen) const {
  std::unique_lock lock(mutex_);
  const auto fresh = std::min<std::uint64_t>(count_ - seen, recent_.size());
  seen = count_;
  const std::vector kept(recent_.end() - static_cast<std::ptrdiff_t>(fresh), recent_.end());
  lock.unlock();
  std::vector<Event> events;
  events.reserve(kept.size());
  for (const auto& event : kept) {
    events.push_back(*event);
  }
  return events;
}

void Journal::set_log_level(std::optional<Severity> least) {
  log_->set_level(least ? level_of(*least) : spdlog::level::off);
}

}  // namespace reins
