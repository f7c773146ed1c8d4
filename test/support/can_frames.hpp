#pragma once

#include <rapidcheck.h>

#include <reins/runtime/can/frame.hpp>

namespace reins::test {

/// Inside a property: a number from `min` to `max`, spread evenly from the first case on.
template <class Number>
Number any_within(Number min, Number max) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Number>(min, max + 1));
}

/// Inside a property: a frame of any kind that a bus can carry.
inline can::Frame any_frame() {
  can::Frame frame{.id = {.extended = *rc::gen::arbitrary<bool>()}, .fd = *rc::gen::arbitrary<bool>()};
  frame.id.value = any_within(0U, frame.id.extended ? can::max_extended_id : can::max_standard_id);
  frame.bit_rate_switch = frame.fd && *rc::gen::arbitrary<bool>();
  frame.remote = !frame.fd && *rc::gen::arbitrary<bool>();
  frame.size = can::sizes_by_code[any_within(0, frame.fd ? 15 : 8)];
  for (std::size_t index = 0; index < frame.size && !frame.remote; ++index) {
    frame.data[index] = static_cast<std::uint8_t>(any_within(0, 255));
  }
  return frame;
}

}  // namespace reins::test
