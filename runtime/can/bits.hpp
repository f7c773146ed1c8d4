#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <reins/runtime/can/frame.hpp>

namespace reins::can {

/// Which of a frame's bits make up a number of at most 64. Every byte order comes down to runs within bytes.
class Bits {
 public:
  static constexpr std::size_t max_length = 64;

  /// Adds the number's next higher bit: bit `position % 8` (0 is lowest) of byte `position / 8`. The caller
  /// keeps within 64 bytes and `max_length`.
  void add(std::size_t position);

  std::size_t length() const { return length_; }
  /// The size of the shortest frame that holds them.
  std::size_t bytes_needed() const { return bytes_needed_; }

  std::uint64_t read(const Frame& frame) const;
  /// Takes the lowest bits of `number`, and leaves the rest of the frame alone.
  void write(Frame& frame, std::uint64_t number) const;

 private:
  struct Run {
    std::uint8_t byte;
    std::uint8_t mask;
    std::uint8_t shift_in_byte;
    std::uint8_t shift_in_number;
  };

  std::vector<Run> runs_;
  std::size_t length_ = 0;
  std::size_t bytes_needed_ = 0;
};

}  // namespace reins::can
