#pragma once

// For a transport actor: the one kind that does I/O.

#include <functional>
#include <memory>
#include <string>

#include <reins/runtime/actor/actor.hpp>

namespace reins {

/// Hands a value to an actor from any thread.
template <class T>
using Inlet = std::function<void(T)>;

std::function<void(Body)> raw_inlet(Actor& actor, std::string name, const MessageType& type,
                                    std::function<void(const void*)> handler);

/// An input that a device's own thread feeds. Nothing is dropped: on the command path, an overflow is a
/// fault.
template <class T>
Inlet<T> inlet(Actor& actor, std::string name, std::function<void(const T&)> handler) {
  auto post =
      raw_inlet(actor, std::move(name), message_type<T>(),
                [handler = std::move(handler)](const void* body) { handler(*static_cast<const T*>(body)); });
  return [post = std::move(post)](T value) { post(std::make_shared<const T>(std::move(value))); };
}

/// Runs `open` once, before the actors start, and only in a real run: never in `check` or `sim`. If it
/// throws, the run does not begin. Keep the device in `kept` state.
void on_open(Actor& actor, Actor::Action open);

/// Whether the run must transmit nothing.
bool listen_only(const Actor& actor);

}  // namespace reins
