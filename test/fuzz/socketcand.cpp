#include "fuzz.hpp"
#include "plugins/can/protocols.hpp"

namespace reins::fuzz {

std::vector<std::string> seeds() { return {"< send 123 2 1 ab >", "< frame 00000123 1.5 01AB >"}; }

void take(std::string_view input) {
  using namespace can::socketcand;
  const auto message = parse_message(input);
  if (!message) {
    return;
  }
  for (const auto& frame : {parse_send(message->arguments), parse_frame(message->arguments)}) {
    if (frame) {
      const can::Line sent = spell_send(*frame);
      const auto again = parse_message(sent.view());
      require(again && parse_send(again->arguments) == frame);
    }
    if (frame && !frame->remote) {
      const can::Line served = spell_frame(*frame, 1'800'000'000s);
      const auto again = parse_message(served.view().substr(0, served.view().size() - 1));
      require(again && parse_frame(again->arguments) == frame);
    }
  }
}

}  // namespace reins::fuzz
