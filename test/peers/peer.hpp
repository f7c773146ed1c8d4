#pragma once

// What the peers share: their output, and bodies as hexadecimal.

#include <chrono>
#include <cstdio>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace peer {

using Body = std::vector<unsigned char>;

/// A peer that nobody stops ends by itself.
inline constexpr double lifetime_s = 300;

/// CLOCK_MONOTONIC.
inline double now_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline void say(const std::string& text) {
  std::printf("%.6f %s\n", now_s(), text.c_str());
  std::fflush(stdout);
}

template <class Bytes>
std::string hex(const Bytes& bytes) {
  std::ostringstream text;
  for (const unsigned byte : bytes) {
    text << std::hex << std::uppercase << std::setw(2) << std::setfill('0') << byte;
  }
  return text.str();
}

inline Body unhex(const std::string& text) {
  Body body;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    body.push_back(std::stoi(text.substr(at, 2), nullptr, 16));
  }
  return body;
}

}  // namespace peer
