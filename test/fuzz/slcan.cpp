#include "fuzz.hpp"
#include "plugins/can/protocols.hpp"

namespace reins::fuzz {

std::vector<std::string> seeds() { return {"B000004569000102030405060708090A0B", "t1231aaEA5F", "r1234"}; }

void take(std::string_view input) {
  if (const auto frame = can::slcan::parse(input)) {
    const can::Line line = can::slcan::spell(*frame);
    require(can::slcan::parse(line.view().substr(0, line.view().size() - 1)) == frame);
  }
}

}  // namespace reins::fuzz
