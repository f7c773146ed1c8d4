#pragma once

#include <memory>
#include <vector>

namespace reins {

class CanBus;

/// While this lives, a fatal signal writes the buses' fallback frames before the process dies.
class LastWords {
 public:
  explicit LastWords(const std::vector<std::unique_ptr<CanBus>>& buses);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();
};

/// Gives this thread a spare stack, so that a stack overflow in it has last words too.
void prepare_thread_for_last_words();

}  // namespace reins
