#include "database.hpp"
#include "fuzz.hpp"

namespace reins::fuzz {

std::vector<std::string> seeds() {
  return {
      R"(can_networks: {a: {emitted_frames: [{name: f, id: 0x901, extended: true, frequency: 10, signals: [
  &s {name: s, value_start: 3, value_length: 13, sign: signed, scale: "0.1", offset: "2", precision: 1},
  {<<: *s, name: t, kind: enum, mapping: {0x01: on}, value_start: [{start: 20, length: 13}]},
  {name: u, kind: static, value: 1, endianness: big, value_start: 40, value_length: 8}]}],
  obd2_requests: "import!:fuzz.yml"}}
)"};
}

void take(std::string_view input) {
  if (input.find_first_of("/\\@") == std::string_view::npos) {  // So that no import leaves this folder.
    use(can::load_database(saved("fuzz.yml", input), ""));
  }
}

}  // namespace reins::fuzz
