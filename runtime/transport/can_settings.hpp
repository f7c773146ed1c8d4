#pragma once

#include <string>

#include <reins/runtime/can/database.hpp>
#include <reins/runtime/config/settings.hpp>

namespace reins {

/// The database that the table `[can.BUS]` names, with the ids that it changes; empty if it names none.
can::Database read_can_database(const std::string& bus, const Settings& settings);

}  // namespace reins
