#include <array>
#include <random>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <reins/runtime/soak/target.hpp>
#include <reins/runtime/transport/can_bus.hpp>

namespace reins::soak {
namespace {

using std::chrono::milliseconds;
using Send = boost::json::object;

constexpr int episodes = 6;
constexpr Duration storm = 6s;              // In which things go wrong, after the opening.
constexpr Duration commands_lead = 1500ms;  // How long before the opening's end the commands begin.
constexpr Duration count_step = 100us;      // A $count rises with the time, by one in each.

/// The standard's distributions differ between libraries, and a seed must not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t below(std::uint64_t count) { return engine_() % count; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  double between(double low, double high) {
    return std::round((low + (high - low) * static_cast<double>(below(1001)) / 1000) * 100) / 100;
  }
  Duration between(Duration low, Duration high) {
    return low + milliseconds(below(static_cast<std::uint64_t>((high - low) / 1ms) + 1));
  }
  template <class List>
  auto among(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::mt19937_64 engine_;
};

std::string keys_of(const Send& send) {
  std::string text;
  for (const auto& member : send) {
    if (member.key() != "at_s" && member.key() != "until_s" && member.key() != "or" &&
        !member.value().is_null()) {
      text += fmt::format("{} = {}\n", member.key_c_str(), to_toml(member.value()));
    }
  }
  return text;
}

/// Writes one campaign.
class Author {
 public:
  Author(const Planner::Target& target, std::uint64_t seed) : target_(target), dice_(seed) {}

  Campaign write() {
    end_ = Time(profile_.start);
    for (int episode = 1; episode <= episodes; ++episode) {
      write_episode(episode == episodes);
    }
    return {target_.config, end_.time_since_epoch(), std::move(acts_)};
  }

 private:
  void write_episode(bool is_last) {
    start_ = end_;
    calm_end_ = start_ + profile_.opening;
    end_ = calm_end_ + storm;
    hung_until_ = calm_end_;
    driver_ = &profile_.drivers[dice_.below(profile_.drivers.size())];
    open();
    if (driver_->commander) {
      command(*driver_->commander);
    }
    // Two senders of one count would be a fault of their own. Beside a person, software waits for its chance.
    if (const auto other = dice_.among(profile_.drivers).commander;
        dice_.one_in(driver_->commander ? 8 : 2) && other && !other->counts) {
      command(*other);
    }
    add_harmless_faults();
    // Half of them close together, where one fault meets the answer to another.
    const Time first = calm_end_ + dice_.between(1ms, 2s);
    for (auto left = dice_.below(5); left > 0; --left) {
      add_fault(dice_.one_in(2) ? first + dice_.between(0ms, 150ms) : first + dice_.between(0ms, 3s),
                is_last);
    }
  }

  void open() {
    Act opening{"opening"};
    std::vector<const Send*> held;
    for (const Send& send : driver_->opening) {
      const auto time = [&](const char* key) {
        return start_ + from_seconds(send.at(key).to_number<double>());
      };
      Step& step = opening.steps.emplace_back(
          Step{"send", keys_of(send), send.contains("at_s") ? time("at_s") : start_});
      if (send.contains("until_s")) {
        step.until = time("until_s");
      } else if (send.contains("rate_hz")) {
        step.until = calm_end_;
        held.push_back(&send);
      }
    }
    if (const auto& commander = driver_->commander) {
      std::ranges::move(
          commands(*commander, driving_speed(*commander), 20, calm_end_ - commands_lead, calm_end_),
          std::back_inserter(opening.steps));
    }
    opening.steps.push_back({"expect", "driving = true\n", calm_end_});
    acts_.push_back(std::move(opening));
    for (const Send* send : held) {
      hold(*send);
    }
  }

  /// Carries a repeated send on through the storm. A switch may move, and a feed may stall.
  void hold(Send send) {
    const char* content = send.contains("frame") ? "frame" : "message";
    const Json usual = send[content];
    const bool restless = dice_.one_in(4);
    for (Time at = calm_end_; at < end_;) {
      const Time until = restless ? std::min(end_, at + span()) : end_;
      const bool strays = restless && at > calm_end_ && dice_.one_in(2);
      if (!strays || send.contains("or")) {
        send[content] = strays ? dice_.among(send.at("or").as_array()) : usual;
        add(strays ? "switch" : "held", {"send", keys_of(send), at + 1ms, std::max(until, at + 1ms)});
      } else {
        acts_.push_back({"stall"});
      }
      at = until;
    }
  }

  void command(const Commander& commander) {
    const bool steady = dice_.one_in(3);
    for (Time at = calm_end_ + 1ms; at < end_;) {
      const Time until = std::min(end_, at + (steady ? storm : span()));
      const auto roll = steady ? 9 : dice_.below(10);
      if (roll < 2) {
        acts_.push_back({"stall"});
      } else if (roll == 2) {
        add("nonsense", nonsense(commander, at, until));
      } else if (roll == 3) {
        const Time end = std::min(until, at + (commander.counts ? 20ms : 200ms));
        acts_.push_back({"flood", commands(commander, driving_speed(commander), 2000, at, end)});
      } else {
        const double rate_hz = steady ? 20 : dice_.among(std::array{4, 10, 20, 50});
        acts_.push_back(
            {"repeat", commands(commander, roll == 4 ? 0 : driving_speed(commander), rate_hz, at, until)});
      }
      at = until + 1ms;  // No old count may follow a new one.
    }
  }

  double driving_speed(const Commander& commander) {
    const double speed = dice_.between(commander.least, commander.most);
    return commander.reverses && dice_.one_in(4) ? -speed : speed;
  }

  std::vector<Step> commands(const Commander& commander, double speed, double rate_hz, Time at, Time until) {
    const double steer = dice_.between(-0.3, 0.3);
    if (!commander.counts) {
      return {repeated(commander, speed, steer, rate_hz, at, until)};
    }
    std::vector<Step> steps;
    do {
      steps.push_back(repeated(commander, speed, steer, rate_hz, at, at));
      at += from_seconds(1 / rate_hz);
    } while (at < until);
    return steps;
  }

  /// One message, again and again.
  static Step repeated(const Commander& commander, double speed, double steer, double rate_hz, Time at,
                       Time until) {
    std::string message = boost::replace_all_copy(commander.message, "$speed", fmt::format("{}", speed));
    boost::replace_all(message, "$steer", fmt::format("{}", steer));
    boost::replace_all(message, "$count", fmt::format("{}", at.time_since_epoch() / count_step));
    return {"send", fmt::format("{}message = {}\nrate_hz = {}\n", address_of(commander), message, rate_hz),
            at, until};
  }

  static std::string address_of(const Commander& commander) {
    return keys_of({{"topic", commander.topic}, {"type", commander.type}});
  }

  Step nonsense(const Commander& commander, Time at, Time until) {
    const double bad = dice_.among(std::array{std::nan(""), HUGE_VAL, -HUGE_VAL});
    if (dice_.one_in(3)) {
      const std::string cdr = dice_.among(std::array{"", "0001", "00010000FFFFFFFF", "FFFFFFFF0000F03F"});
      return {"send", address_of(commander) + keys_of({{"cdr", cdr}, {"rate_hz", 20}}), at, until};
    }
    if (commander.counts && dice_.one_in(2)) {
      return repeated(commander, commander.most, 0, 20, at, until);
    }
    return dice_.one_in(2) ? repeated(commander, bad, 0, 20, at, until)
                           : repeated(commander, commander.most, bad, 20, at, until);
  }

  /// These must not even keep it from driving off.
  void add_harmless_faults() {
    if (dice_.one_in(2)) {
      add_fault_step("shuffle", {{"seed", dice_.below(1'000'000)}}, start_, end_);
    }
    if (dice_.one_in(5)) {
      const Time at = calm_end_ + dice_.between(-1s, 1s);
      add_fault_step("wall_clock_step", {{"step_s", dice_.among(std::array{-3600, -1, 1, 3600})}}, at,
                     std::nullopt);
    }
  }

  void add_fault(Time at, bool is_last) {
    const Time until = std::min(at + span(), end_ - 300ms);
    switch (dice_.below(10)) {
      case 0:
      case 1:
        return hang(at, until);
      case 2:
        return crash(at, is_last);
      case 3:
        return operate(at, until);
      case 4:
        return meddle(at, until);
      default:
        return spoil_frames(at, until);
    }
  }

  std::string any_actor() {
    const auto& actors = target_.runtime.actors();
    return dice_.one_in(6) ? "supervisor" : actors[dice_.below(actors.size())].name();
  }

  // One at a time: a frozen lane would begin a second hang late, and then its length is unknown.
  void hang(Time at, Time until) {
    if (at > hung_until_) {
      hung_until_ = until;
      add_fault_step("hang", {{"actor", any_actor()}}, at, until);
    }
  }

  // An actor that is dead stays so, which only the last episode can afford.
  void crash(Time at, bool is_last) {
    const std::string actor = any_actor();
    const std::int64_t restarts = target_.runtime.limits().max_restarts;
    const std::int64_t times = is_last && dice_.one_in(2)     ? restarts + 1
                               : crashes_[actor]++ < restarts ? 1
                                                              : 0;
    for (std::int64_t time = 0; time < times; ++time) {
      add_fault_step("crash", {{"actor", actor}}, at + time * 1ms, std::nullopt);
    }
  }

  void operate(Time at, Time until) {
    if (dice_.one_in(2)) {
      add("stop", {"send", "ctl = \"stop\"\n", at});
    } else {
      acts_.push_back(
          {"fault_input", {level(target_.fault_topic, true, at), level(target_.fault_topic, false, until)}});
    }
  }

  void meddle(Time at, Time until) {
    if (!profile_.meddling.empty() && dice_.one_in(2)) {
      const Send send = dice_.among(profile_.meddling);
      add("meddling",
          {"send", keys_of(send), at, send.contains("rate_hz") ? std::optional(until) : std::nullopt});
    } else {
      add("reenable", dice_.one_in(2) ? level(target_.reenable_topic, true, at)
                                      : Step{"send", "ctl = \"reenable\"\n", at});
    }
  }

  static Step level(const std::string& topic, bool raised, Time at) {
    return {
        "send",
        fmt::format("topic = {}\ntype = \"std_msgs/msg/Bool\"\nmessage = {{ data = {} }}\n", topic, raised),
        at};
  }

  void spoil_frames(Time at, Time until) {
    Planner::Target::Frame frame = dice_.among(target_.frames);
    if (const auto& commander = driver_->commander; commander && commander->passed_on && dice_.one_in(3)) {
      frame = {commander->passed_on->bus, commander->passed_on->layout->id, false};
    }
    Send keys{{"bus", frame.bus}};
    if (dice_.one_in(8)) {
      // One outage at a time, since the end of one would bring the bus up in the midst of another.
      const bool goes_down = dice_.one_in(2) && std::exchange(went_down_in_, start_) != start_;
      return add_fault_step(goes_down ? "bus_down" : "silence", keys, at, until);
    }
    keys["id"] = can::to_string(frame.id);
    const std::string kind =
        frame.is_watched
            ? "silence"
            : dice_.among(std::array{"silence", "delay", "duplicate", "truncate", "stick", "stick"});
    if (kind != "stick" && dice_.one_in(3)) {
      keys["share"] = dice_.between(0.1, 0.9);
    }
    if (kind == "delay" || kind == "duplicate") {
      keys["delay_s"] = to_seconds(dice_.between(0ms, dice_.one_in(2) ? 20ms : 250ms));
    } else if (kind == "truncate") {
      keys["bytes"] = dice_.below(4);
    }
    add_fault_step(kind, keys, at, until);
  }

  /// Often near one of the vehicle's limits.
  Duration span() { return dice_.between(5ms, dice_.among(std::array<Duration, 4>{120ms, 600ms, 2s, 4s})); }

  void add_fault_step(const std::string& kind, const Send& keys, Time at, std::optional<Time> until) {
    add(kind, {"fault", keys_of({{"kind", kind}}) + keys_of(keys), at, until});
  }

  void add(std::string name, Step step) { acts_.push_back({std::move(name), {std::move(step)}}); }

  const Planner::Target& target_;
  const Profile& profile_ = target_.profile;
  Dice dice_;
  std::vector<Act> acts_;
  std::map<std::string, std::int64_t> crashes_;
  const Driver* driver_ = nullptr;
  Time start_;
  Time calm_end_;
  Time end_;
  Time hung_until_;
  Time went_down_in_ = never;
};

}  // namespace

Planner::Planner(const std::string& config, const std::vector<std::string>& assignments)
    : target_(std::make_unique<Target>(config, assignments)) {}

Planner::~Planner() = default;

Campaign Planner::plan(std::uint64_t seed) const { return Author(*target_, seed).write(); }

}  // namespace reins::soak
