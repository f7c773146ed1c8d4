#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <reins/runtime/can/database.hpp>

namespace reins::can {
namespace {

// A long double holds every 64-bit integer on x86-64 and AArch64.
using Wide = long double;

Interval<Wide> what_bits_allow(const Signal& signal) {
  const auto half = static_cast<Wide>(std::uint64_t{1} << (signal.bits.length() - 1));
  return signal.encoding == Encoding::signed_integer ? Interval<Wide>{-half, half - 1}
                                                     : Interval<Wide>{0, 2 * half - 1};
}

double unscale(const Signal& signal, double value) { return (value - signal.offset) / signal.scale; }

// In binary, 0.285 / 0.01 falls just short of 28.5. This much of a step is taken for such an error.
constexpr double slack = 1e-7;

double nearest_step(const Signal& signal, double value) {
  const double steps = unscale(signal, value);
  const double nearest = std::round(steps + std::copysign(slack, steps));
  if (!signal.range) {
    return nearest;
  }
  const auto [low, high] =
      std::minmax({unscale(signal, signal.range->min), unscale(signal, signal.range->max)});
  return std::min(std::max(nearest, std::ceil(low - slack)), std::floor(high + slack));
}

template <class Float>
Float nearest_float(const Signal& signal, double value) {
  const double allowed = signal.range ? std::clamp(value, signal.range->min, signal.range->max) : value;
  const double largest = std::numeric_limits<Float>::max();
  return static_cast<Float>(std::clamp(unscale(signal, allowed), -largest, largest));
}

double round_to_decimals(double value, int decimals) {
  static constexpr std::array powers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
  if (decimals >= std::ssize(powers)) {
    return value;
  }
  const double steps = value * powers[decimals];
  const bool has_digits_to_spare = std::abs(steps) < 1e15;
  return has_digits_to_spare ? std::round(steps) / powers[decimals] + 0.0
                             : value;  // Adding 0 turns -0 into 0.
}

}  // namespace

std::int64_t Signal::read_raw(const Frame& frame) const {
  const std::uint64_t pattern = bits.read(frame);
  if (encoding != Encoding::signed_integer || bits.length() == 0) {
    return static_cast<std::int64_t>(pattern);
  }
  const std::size_t unused = Bits::max_length - bits.length();
  return static_cast<std::int64_t>(pattern << unused) >> unused;
}

double Signal::read(const Frame& frame) const {
  const std::int64_t raw = read_raw(frame);
  if (encoding == Encoding::float32) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(raw)) * scale + offset;
  }
  if (encoding == Encoding::float64) {
    return std::bit_cast<double>(raw) * scale + offset;
  }
  const double steps = encoding == Encoding::signed_integer
                           ? static_cast<double>(raw)
                           : static_cast<double>(static_cast<std::uint64_t>(raw));
  const double value = steps * scale + offset;
  return decimals ? round_to_decimals(value, *decimals) : value;
}

void Signal::write(Frame& frame, double value) const {
  if (std::isnan(value) || scale == 0 || bits.length() == 0) {
    throw std::domain_error("the signal '" + name + "' cannot hold " + std::to_string(value));
  }
  if (encoding == Encoding::float32) {
    bits.write(frame, std::bit_cast<std::uint32_t>(nearest_float<float>(*this, value)));
  } else if (encoding == Encoding::float64) {
    bits.write(frame, std::bit_cast<std::uint64_t>(nearest_float<double>(*this, value)));
  } else {
    const auto [min, max] = what_bits_allow(*this);
    const Wide raw = std::clamp<Wide>(nearest_step(*this, value), min, max);
    bits.write(frame, raw < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(raw))
                              : static_cast<std::uint64_t>(raw));
  }
}

void Signal::write_raw(Frame& frame, std::int64_t raw) const {
  if (bits.length() > 0 && bits.length() < Bits::max_length) {
    const auto [min, max] = what_bits_allow(*this);
    raw = std::clamp(raw, static_cast<std::int64_t>(min), static_cast<std::int64_t>(max));
  }
  bits.write(frame, static_cast<std::uint64_t>(raw));
}

const std::string* Signal::label(const Frame& frame) const {
  const auto found = labels.empty() ? labels.end() : labels.find(read_raw(frame));
  return found == labels.end() ? nullptr : &found->second;
}

bool Signal::unscaled() const {
  return scale == 1 && offset == 0 && encoding != Encoding::float32 && encoding != Encoding::float64;
}

}  // namespace reins::can
