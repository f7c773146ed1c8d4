#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <reins/runtime/actor/topic.hpp>
#include <reins/runtime/base/event.hpp>
#include <reins/runtime/base/recycler.hpp>
#include <reins/runtime/config/settings.hpp>

namespace reins {

class Channel;
class Context;
struct TimerState;

/// The writing end of a topic.
template <class T>
using Output = std::function<void(T)>;

/// Calls its handler once each time it is set.
class Timer {
 public:
  explicit Timer(TimerState& state) : state_(&state) {}
  void set(Time due);  ///< Replaces the time set before; `never` cancels.
  Time due() const;

 private:
  TimerState* state_;
};

/// An actor's answer to a console command.
struct Answer {
  bool ok = true;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Answer, (), (ok, text))

/// Whether a piece of state is in `reins ctl status` as well as in `inspect`.
enum class Shown { in_inspect, in_status };

/// Whether it is a start-up error if nothing writes a topic that an actor reads.
enum class Writer { needed, optional };

/// One component. It declares its settings, inputs, outputs, timers and visible state while it is being
/// constructed, and from then on only reacts. It never reads a clock, sleeps, starts a thread or does I/O.
/// If a handler throws, the actor is constructed anew, so it must declare the same things each time.
class Actor {
 public:
  using Action = std::function<void()>;
  using Words = std::vector<std::string>;

  explicit Actor(Context& context) : context_(context) {}
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  virtual ~Actor() = default;

  /// The first handler to run, after each construction. Outputs may be written from here on.
  virtual void start() {}

  /// When the handler that is running began.
  Time now() const;
  /// When its input reached the process. Ages count from this.
  Time arrival() const;
  /// Whether an earlier instance of this actor threw.
  bool restarted() const;

  /// The table that has the actor's name, or another one.
  Settings settings() const;
  Settings settings(std::string_view table) const;

  template <class T>
  Output<T> output(Topic<T> topic) {
    return [this, &channel = write_to(topic.name, topic.flow, message_type<T>()),
            bodies = Recycler<std::optional<T>>()](T value) mutable {
      const auto body = bodies.next();
      publish(channel, Body(body, &body->emplace(std::move(value))));
    };
  }

  /// For a message that holds a list, which an `Output` would allocate anew each time.
  template <class T>
  std::function<void(const T&)> copying_output(Topic<T> topic) {
    return [this, &channel = write_to(topic.name, topic.flow, message_type<T>()),
            bodies = Recycler<T>()](const T& value) mutable {
      const auto body = bodies.next();
      *body = value;
      publish(channel, body);
    };
  }

  template <class T>
  void on(Topic<T> topic, std::function<void(const std::type_identity_t<T>&)> handler,
          Writer writer = Writer::needed) {
    read_from(topic.name, topic.flow, message_type<T>(), writer,
              [handler = std::move(handler)](const void* body) { handler(*static_cast<const T*>(body)); });
  }

  /// Always the topic's latest value, at first `T{}`. `then` runs after each new one.
  template <class T>
  const T& latest(Topic<T> topic, Action then = {}, Writer writer = Writer::needed) {
    const auto value = std::make_shared<T>();
    const auto keep = [value, then = std::move(then)](const T& message) {
      *value = message;
      if (then) {
        then();
      }
    };
    on(topic, keep, writer);
    return *value;
  }

  Timer timer(Action handler);
  void every(Duration period, Action handler);

  /// Adds the verb `reins ctl VERB WORDS...`.
  void on_command(std::string verb, std::string help, std::function<Answer(const Words&)> handler);

  /// Lets the console see a member. The host copies it after its handlers, so keep it small.
  template <class T>
  void show(const std::string& name, const T& member, Shown shown = Shown::in_inspect) {
    const auto copy = std::make_shared<T>(member);
    add_shown(
        name, shown, [copy, &member] { *copy = member; }, [copy](Json& json) { to_json(json, *copy); });
  }

  /// State that outlives a restart. If a new instance asks for another name or type here, that is a crash.
  template <class T>
  T& kept(std::string_view name = {}) {
    return *static_cast<T*>(keep([] { return std::make_shared<T>(); }, name, typeid(T)));
  }

  /// Puts an event in the log, the trace and the console.
  void report(Severity severity, std::string name, std::string text);
  /// The same for a stop, a takeover or an emergency, which `reins stops` lists by its reason.
  void report(Severity severity, std::string name, std::string text, std::optional<Reason> reason);
  /// The same for what may happen at any rate: at most once in 5 s for each name.
  void report_rarely(Severity severity, std::string name, std::string text);

  /// For ports, such as those in can.hpp and ros.hpp.
  Context& context() const { return context_; }

 private:
  Channel& write_to(std::string_view topic, Flow flow, const MessageType& type);
  void publish(Channel& channel, Body body) const;
  void read_from(std::string_view topic, Flow flow, const MessageType& type, Writer writer,
                 std::function<void(const void*)> handler);
  void add_shown(std::string name, Shown shown, Action copy, std::function<void(Json&)> write);
  void* keep(const std::function<std::shared_ptr<void>()>& make, std::string_view name,
             const std::type_info& type);

  Context& context_;
};

}  // namespace reins
