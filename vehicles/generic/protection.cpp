#include "protection.hpp"

#include <algorithm>
#include <cmath>

#include <boost/crc.hpp>
#include <fmt/core.h>

namespace reins::generic {
namespace {

constexpr std::size_t max_protection_bits = 32;
constexpr std::size_t max_data_id_bytes = 8;

/// How many values the signal's bits can take.
double capacity_of(const Settings& table, const can::Signal& signal) {
  if (signal.bits.length() > max_protection_bits) {
    table.refuse("is", fmt::format("a counter or a checksum has at most {} bits", max_protection_bits));
  }
  return std::exp2(signal.bits.length());
}

template <std::size_t Bits>
std::uint32_t crc_of(std::span<const std::uint8_t> bytes, std::uint32_t polynomial, std::uint32_t initial,
                     bool reflected) {
  boost::crc_basic<Bits> crc(polynomial, initial, 0, reflected, reflected);
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

Counter::Counter(const Settings& table, const can::Signal& signal) : signal_(&signal) {
  const double capacity = capacity_of(table, signal);
  const double declared =
      signal.range && signal.unscaled() ? std::min(signal.range->max + 1, capacity) : capacity;
  const std::int64_t modulus =
      table.integer("modulus", std::lround(declared), {2, capacity}, "it counts from 0 to one less");
  modulus_ = modulus;
  max_step_ = table.integer("max_step", modulus / 2, {1, static_cast<double>(modulus - 1)},
                            "a frame that has jumped further is dropped");
}

bool Counter::follows(const can::Frame& frame, const can::Frame& previous) const {
  const std::uint64_t count = signal_->bits.read(frame);
  const std::uint64_t step = (count + modulus_ - signal_->bits.read(previous) % modulus_) % modulus_;
  return count < modulus_ && step >= 1 && step <= max_step_;
}

Checksum::Checksum(const Settings& table, const can::Signal& signal, std::size_t frame_size)
    : signal_(&signal), mask_(static_cast<std::uint32_t>(capacity_of(table, signal) - 1)) {
  const Range fits{0, static_cast<double>(mask_)};
  const std::string name =
      table.choice("algorithm", required, {"sum", "xor", "crc"}, "over the frame's other bytes");
  algorithm_ = name == "sum" ? Algorithm::sum : name == "xor" ? Algorithm::exclusive_or : Algorithm::crc;
  initial_ = table.integer("initial", 0, fits, "the value that it starts from");
  final_xor_ = table.integer("final_xor", 0, fits, "applied to the result");
  if (algorithm_ == Algorithm::crc) {
    if (const std::size_t bits = signal.bits.length(); bits != 4 && bits != 8 && bits != 16 && bits != 32) {
      table.refuse("algorithm", fmt::format("a CRC has 4, 8, 16 or 32 bits, but this signal has {}", bits));
    }
    polynomial_ = table.integer("polynomial", required, {1, fits.max}, "without its top bit, such as 0x1D");
    reflected_ = table.flag("reflected", false, "bytes go in, and the result comes out, lowest bit first");
  }
  for (const double byte : table.numbers("data_id", {}, {0, 255}, "bytes that are covered but not sent")) {
    if (byte != std::round(byte) || data_id_.size() == max_data_id_bytes) {
      table.refuse("data_id", fmt::format("expected up to {} whole numbers", max_data_id_bytes));
    }
    data_id_.push_back(static_cast<std::uint8_t>(byte));
  }
  data_id_last_ = table.flag("data_id_last", false, "the data id follows the frame's bytes");

  const auto end = static_cast<std::int64_t>(frame_size) - 1;
  const auto first = table.integer("first_byte", 0, {0, static_cast<double>(end)}, "that it covers");
  const auto last = table.integer("last_byte", end, {static_cast<double>(first), static_cast<double>(end)},
                                  "that it covers");
  can::Frame own;
  signal.bits.write(own, mask_);
  for (auto index = static_cast<std::size_t>(first); index <= static_cast<std::size_t>(last); ++index) {
    if (own.data[index] != 0xFF) {
      covered_.push_back(index);
    }
  }
}

std::uint64_t Checksum::of(can::Frame frame) const {
  signal_->bits.write(frame, 0);
  std::array<std::uint8_t, can::max_fd_size + max_data_id_bytes> buffer{};
  std::ranges::copy(data_id_, buffer.data() + (data_id_last_ ? covered_.size() : 0));
  std::ranges::transform(covered_, buffer.data() + (data_id_last_ ? 0 : data_id_.size()),
                         [&](std::size_t index) { return frame.data[index]; });
  const std::span<const std::uint8_t> bytes(buffer.data(), covered_.size() + data_id_.size());

  std::uint32_t result = initial_;
  if (algorithm_ == Algorithm::crc) {
    const std::size_t bits = signal_->bits.length();
    const auto crc = bits == 4 ? crc_of<4> : bits == 8 ? crc_of<8> : bits == 16 ? crc_of<16> : crc_of<32>;
    result = crc(bytes, polynomial_, initial_, reflected_);
  } else {
    for (const std::uint8_t byte : bytes) {
      result = algorithm_ == Algorithm::sum ? result + byte : result ^ byte;
    }
  }
  return (result ^ final_xor_) & mask_;
}

}  // namespace reins::generic
