#include <reins/runtime/can/candump.hpp>

#include "fuzz.hpp"

namespace reins::fuzz {

std::vector<std::string> seeds() {
  return {"(1.5) a 123#01\n(1.6) a 00000123#R4\n(1.7) a 123##1AA\n", "(1.5) a  123  [2]  DE AD\n",
          "(1.5) a 123 [4] remote request\n"};
}

void take(std::string_view input) {
  can::LogPlayback log(saved("fuzz.log", input), std::nullopt);
  while (const auto step = log.next()) {
    require(step->after_start >= 0s && can::parse_frame(to_string(step->frame)) == step->frame);
  }
}

}  // namespace reins::fuzz
