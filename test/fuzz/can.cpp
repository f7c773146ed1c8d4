// libFuzzer's entry point for the CAN parsers. test/fuzz/can builds it and sets REINS_FUZZ to one's name.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include <boost/json/parse.hpp>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/paths.hpp>
#include <reins/runtime/can/dbc.hpp>
#include <reins/runtime/can/decoder.hpp>

#include "../../plugins/can/protocols.hpp"

namespace reins::can {
namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

std::filesystem::path saved(const std::string& name, std::string_view text) {
  std::ofstream(name, std::ios::binary) << text;
  return name;
}

// Whatever was accepted must be usable: every frame decodes to JSON, and every sound signal can be written.
void use(const Database& database) {
  Decoder decoder(database, true);
  for (const FrameLayout& layout : database.frames) {
    for (const int fill : {0x00, 0xFF}) {
      Frame frame{.id = layout.id, .size = sizes_by_code[length_code(layout.size)]};
      std::fill_n(frame.data.begin(), frame.size, fill);
      if (std::string line; decoder.append(line, {.frame = frame}) == Decoder::Outcome::decoded) {
        boost::json::parse(line);
      }
      for (const Signal& signal : layout.signals) {
        if (layout.defect.empty() && signal.defect.empty()) {
          layout.select(frame, signal);
          signal.write(frame, fill == 0 ? -1e300 : 1.5);
        }
      }
    }
  }
}

void fuzz_dbc(std::string_view text) { use(parse_dbc(text, "fuzz.dbc")); }

void fuzz_cantastic(std::string_view text) {
  if (text.find_first_of("/\\@") == std::string_view::npos) {  // So that no import leaves this folder.
    use(load_database(saved("fuzz.yml", text), ""));
  }
}

void fuzz_candump(std::string_view text) {
  LogPlayback log(saved("fuzz.log", text), std::nullopt);
  while (const auto step = log.next()) {
    require(step->after_start >= 0s && parse_frame(to_string(step->frame)) == step->frame);
  }
}

void fuzz_slcan(std::string_view text) {
  if (const auto frame = slcan::parse(text)) {
    const Line line = slcan::spell(*frame);
    require(slcan::parse(line.view().substr(0, line.view().size() - 1)) == frame);
  }
}

void fuzz_socketcand(std::string_view text) {
  const auto message = socketcand::parse_message(text);
  if (!message) {
    return;
  }
  for (const auto& frame :
       {socketcand::parse_send(message->arguments), socketcand::parse_frame(message->arguments)}) {
    if (frame) {
      const Line line = socketcand::spell_send(*frame);
      const auto again = socketcand::parse_message(line.view());
      require(again && socketcand::parse_send(again->arguments) == frame);
    }
  }
}

}  // namespace
}  // namespace reins::can

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace reins::can;
  static const auto target = std::map<std::string, void (*)(std::string_view)>{
      {"dbc", fuzz_dbc},
      {"cantastic", fuzz_cantastic},
      {"candump", fuzz_candump},
      {"slcan", fuzz_slcan},
      {"socketcand",
       fuzz_socketcand}}.at(reins::environment("REINS_FUZZ").value_or(""));
  try {
    target({data, size});
  } catch (const reins::BadInput&) {
    return 0;
  }
  return 0;
}
