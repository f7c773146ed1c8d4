#pragma once

#include <reins/runtime/base/json.hpp>

namespace reins {

/// For how long the supervisor's approval of an output holds. Drivers copy it and never extend it.
struct Lease {
  Time issued;
  Time deadline = never;
};
BOOST_DESCRIBE_STRUCT(Lease, (), (issued, deadline))

}  // namespace reins
