#include <array>

#include <fmt/core.h>

#include <reins/runtime/soak/findings.hpp>

namespace reins::soak {

std::string describe(Promise promise) {
  constexpr std::array texts{"a healthy, authorised vehicle drives",
                             "it drives only as fresh commands ask",
                             "a repeated or bad command is not fresh",
                             "a stale source latches a stop",
                             "a fault input or an operator latches a stop",
                             "a stop's speed only falls, and its steering is held",
                             "a stop lasts until a re-enable",
                             "a faulty actor or bus latches a stop",
                             "no command outlives its approval",
                             "a restarted supervisor is latched",
                             "software drives only with authority, gained at a standstill",
                             "a vehicle that is not ready stops",
                             "a person keeps authority",
                             "",
                             "the wall clock decides nothing"};
  const auto number = static_cast<std::size_t>(promise);
  return promise == Promise::drives ? fmt::format("liveness ({})", texts[0])
                                    : fmt::format("promise {} ({})", number, texts.at(number));
}

std::string describe(const Violation& violation) {
  return fmt::format("at {:.6f} s, against {}: {}", to_seconds(violation.time), describe(violation.promise),
                     violation.text);
}

}  // namespace reins::soak
