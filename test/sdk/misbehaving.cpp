#include <csignal>
#include <stdexcept>

#include <unistd.h>

#include <reins/runtime/plugin/plugin.hpp>

namespace {

struct OwnError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[maybe_unused]] void throws(reins::Vehicle&) { throw OwnError("the motor is missing"); }
[[maybe_unused]] void crashes(reins::Vehicle&) { std::raise(SIGSEGV); }
[[maybe_unused]] void hangs(reins::Vehicle&) { pause(); }

}  // namespace

REINS_PLUGIN(.wire = MISBEHAVIOUR);
