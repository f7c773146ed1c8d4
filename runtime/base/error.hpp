#pragma once

#include <stdexcept>

namespace reins {

/// Something that a user gave us is wrong. The text names the place and the cause. Exit status 2.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace reins
