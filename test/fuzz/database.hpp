#pragma once

#include <algorithm>

#include <boost/json/parse.hpp>

#include <reins/runtime/can/decoder.hpp>

namespace reins::fuzz {

/// Whatever was accepted must be usable: every frame decodes to JSON, and every sound signal can be written.
inline void use(const can::Database& database) {
  can::Decoder decoder(database, true);
  for (const can::FrameLayout& layout : database.frames) {
    for (const int fill : {0x00, 0xFF}) {
      can::Frame frame{.id = layout.id, .size = can::sizes_by_code[can::length_code(layout.size)]};
      std::fill_n(frame.data.begin(), frame.size, fill);
      if (std::string line; decoder.append(line, {.frame = frame}) == can::Decoder::Outcome::decoded) {
        boost::json::parse(line);
      }
      for (const can::Signal& signal : layout.signals) {
        if (layout.defect.empty() && signal.defect.empty()) {
          layout.select(frame, signal);
          signal.write(frame, fill == 0 ? -1e300 : 1.5);
        }
      }
    }
  }
}

}  // namespace reins::fuzz
