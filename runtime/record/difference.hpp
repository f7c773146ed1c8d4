#pragma once

#include <string>
#include <vector>

#include <reins/runtime/record/cursor.hpp>

namespace reins::record {

struct Difference {
  std::string field;  ///< "approval.request.demand.stop.speed_mps"
  std::string recorded;
  std::string replayed;
};

/// How two turns' outputs differ, each encoded as in a TurnRecord. Empty only if every bit is the same.
std::vector<Difference> differences(ByteView recorded, ByteView replayed);

}  // namespace reins::record
