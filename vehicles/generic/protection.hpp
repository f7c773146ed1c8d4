#pragma once

// Rolling counters and checksums.

#include <reins/runtime/can/database.hpp>
#include <reins/runtime/config/settings.hpp>

namespace reins::generic {

class Counter {
 public:
  Counter(const Settings& table, const can::Signal& signal);

  void write(can::Frame& frame, std::uint64_t count) const { signal_->bits.write(frame, count % modulus_); }
  /// Whether it has moved on from `previous`, allowing for a few lost frames.
  bool follows(const can::Frame& frame, const can::Frame& previous) const;

 private:
  const can::Signal* signal_;
  std::uint64_t modulus_;
  std::uint64_t max_step_;
};

class Checksum {
 public:
  Checksum(const Settings& table, const can::Signal& signal, std::size_t frame_size);

  void write(can::Frame& frame) const { signal_->bits.write(frame, of(frame)); }
  bool matches(const can::Frame& frame) const { return signal_->bits.read(frame) == of(frame); }

 private:
  enum class Algorithm { sum, exclusive_or, crc };

  /// Leaves out the bytes that the checksum fills, and takes its bits in other bytes as 0.
  std::uint64_t of(can::Frame frame) const;

  const can::Signal* signal_;
  std::uint32_t mask_;
  Algorithm algorithm_;
  std::uint32_t initial_;
  std::uint32_t final_xor_;
  std::uint32_t polynomial_ = 0;
  bool reflected_ = false;
  std::vector<std::uint8_t> data_id_;
  bool data_id_last_;
  std::vector<std::size_t> covered_;  ///< Indices of bytes.
};

}  // namespace reins::generic
