#pragma once

// What the vehicle says of itself.

#include <optional>
#include <string>

#include <reins/runtime/actor/topic.hpp>

namespace reins {

struct Speed {
  std::optional<double> mps;         ///< Finite, or none while it is unknown.
  bool standstill = false;           ///< Known, and no sensor shows movement.
  std::optional<double> distance_m;  ///< Signed, from any origin.
  bool sensors_disagree = false;
};
BOOST_DESCRIBE_STRUCT(Speed, (), (mps, standstill, distance_m, sensors_disagree))

struct TireAngle {
  std::optional<double> rad;
};
BOOST_DESCRIBE_STRUCT(TireAngle, (), (rad))

/// One sensor's view of the motor. It has no rpm while the sensor is dead.
struct Rotation {
  std::optional<double> rpm;
  std::optional<double> turns;
};
BOOST_DESCRIBE_STRUCT(Rotation, (), (rpm, turns))

/// Whether something is fit to drive.
struct Readiness {
  bool ready = false;
  std::string why_not;
  bool operator==(const Readiness&) const = default;
};
BOOST_DESCRIBE_STRUCT(Readiness, (), (ready, why_not))

BOOST_DEFINE_ENUM_CLASS(Gear, parking, drive, neutral, reverse)

namespace topics {
inline constexpr Topic<Speed> speed{"speed"};
inline constexpr Topic<TireAngle> tire_angle{"tire_angle"};
inline constexpr Topic<Rotation> motor_rotation{"motor_rotation"};
inline constexpr Topic<Rotation> pulse_rotation{"pulse_rotation"};  ///< Unsigned.
inline constexpr Topic<int> drive_sign{"drive_sign"};  ///< Of the last command that drove the motor.
inline constexpr Topic<Readiness> readiness{"readiness"};
inline constexpr Topic<Readiness> motor_readiness{"motor_readiness"};
inline constexpr Topic<Gear> gear{"gear"};
}  // namespace topics

}  // namespace reins
