#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <reins/runtime/base/json.hpp>

namespace reins {

class Runtime;
class Stage;

/// The verbs of `reins ctl`. It reads what actors declare from the host's snapshots, so it never waits on
/// one.
class Console {
 public:
  using Words = std::vector<std::string>;
  /// Takes {"status": EXIT STATUS, "result": ...} or {"status": ..., "error": "..."}.
  using Reply = std::function<void(const Json&)>;

  /// After a swap it serves the runtime that took this one's place.
  explicit Console(Runtime& runtime);

  /// A verb that an actor declared is answered later, on that actor's thread; never, if it is hung.
  void execute(const Words& words, const Reply& reply) const;

  /// Throws BadInput if this vehicle has no such verb.
  void check_verb(const std::string& verb) const;

 private:
  std::shared_ptr<Stage> stage_;
};

}  // namespace reins
