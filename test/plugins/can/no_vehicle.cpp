#include <reins/runtime/plugin/plugin.hpp>

REINS_PLUGIN(.wire = [](reins::Vehicle& /*left_empty*/) {});
