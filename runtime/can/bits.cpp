#include <algorithm>
#include <bit>
#include <cassert>

#include <reins/runtime/can/bits.hpp>

namespace reins::can {

void Bits::add(std::size_t position) {
  assert(position < max_fd_size * 8 && length_ < max_length);
  const auto byte = static_cast<std::uint8_t>(position / 8);
  const auto bit = static_cast<std::uint8_t>(position % 8);
  if (runs_.empty() || runs_.back().byte != byte || std::bit_width(runs_.back().mask) != bit) {
    runs_.push_back({.byte = byte,
                     .mask = 0,
                     .shift_in_byte = bit,
                     .shift_in_number = static_cast<std::uint8_t>(length_)});
  }
  runs_.back().mask |= 1U << bit;
  ++length_;
  bytes_needed_ = std::max<std::size_t>(bytes_needed_, byte + 1);
}

std::uint64_t Bits::read(const Frame& frame) const {
  std::uint64_t number = 0;
  for (const Run& run : runs_) {
    const std::uint64_t part = frame.data[run.byte] & run.mask;
    number |= part >> run.shift_in_byte << run.shift_in_number;
  }
  return number;
}

void Bits::write(Frame& frame, std::uint64_t number) const {
  for (const Run& run : runs_) {
    const std::uint64_t part = (number >> run.shift_in_number << run.shift_in_byte) & run.mask;
    frame.data[run.byte] = static_cast<std::uint8_t>((frame.data[run.byte] & ~run.mask) | part);
  }
}

}  // namespace reins::can
