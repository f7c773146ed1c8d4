#pragma once

// The table `[soak]`: how to drive a vehicle, and how to tell on the wire that it drives.

#include <optional>
#include <string>
#include <vector>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include <reins/runtime/can/database.hpp>

namespace reins {
class Runtime;
}

namespace reins::soak {

/// One signal of one frame.
struct Probe {
  /// None for another frame, or one too short for a signal. It is 0 while `enabled` is.
  std::optional<double> read(const std::string& on_bus, const can::Frame& frame) const;

  std::string bus;
  const can::FrameLayout* layout = nullptr;
  const can::Signal* signal = nullptr;
  const can::Signal* enabled = nullptr;
};

/// An output that drives the vehicle unless it is 0.
struct Propulsion {
  Probe probe;
  std::optional<double> per_mps;  ///< For a speed setpoint, which a stop may ramp down.
};

/// It holds from a frame whose signal lies in a range, until one that does not, or for `lasts`.
struct Condition {
  bool covers(double value) const { return value >= min && value <= max; }

  Probe probe;
  double min = 0;
  double max = 0;
  Duration lasts;
};

/// The topic that software commands the vehicle on.
struct Commander {
  std::string topic;
  std::string type;
  std::string message;  ///< TOML, with $speed and $steer.
  std::string speed_field;
  double least = 0;
  double most = 0;
  bool reverses = false;
  Duration timeout;
  bool latches = false;            ///< Whether its silence latches a stop.
  std::optional<Probe> passed_on;  ///< The frame that carries its commands, if one does.
};

/// One way to get the vehicle moving, from any state.
struct Driver {
  std::vector<boost::json::object> opening;  ///< Sends, with times from the episode's start.
  std::optional<Commander> commander;        ///< With none, a person drives.
};

struct Profile {
  /// Throws BadInput. It points into the runtime's databases.
  explicit Profile(Runtime& runtime);

  Duration start;    ///< When the first episode may begin.
  Duration opening;  ///< How long after an episode's start the vehicle must drive.
  std::vector<Driver> drivers;
  std::vector<boost::json::object> meddling;  ///< Sends that may come at any time.

  std::vector<Propulsion> propulsion;
  std::vector<Condition> braking;
  std::vector<Condition> authority;  ///< Software may drive only while all of these hold.
  std::vector<Condition> readiness;  ///< Nobody may unless all of these do.
  std::vector<Condition> person;     ///< While all of these hold, a person asks to drive.
  std::vector<Condition> takeover;   ///< Any of these shows that the vehicle has stopped obeying.
  std::vector<Condition> handover;   ///< A move from the first to the second is a re-enable.
};

}  // namespace reins::soak
