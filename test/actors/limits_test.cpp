#include <cmath>

#include <gtest/gtest.h>

#include <reins/actors/safety/latch.hpp>
#include <reins/actors/safety/limits.hpp>

namespace reins {
namespace {

Motion limited(const Limits& limits, const Motion& wanted, const Motion& before = {},
               double measured_mps = 0) {
  return std::get<Motion>(apply_limits(limits, wanted, before, 500ms, measured_mps).demand);
}

TEST(Limits, AreOffUnlessGiven) {
  const Motion wild{50, -6, 0.6, 99, -9};
  EXPECT_EQ(limited({}, wild), wild);
  EXPECT_FALSE(apply_limits({}, wild, {}, 0s, 70).clamp);
}

TEST(Limits, SpeedAlsoCutsAccelerationAndThrottleOnceReached) {
  const Limits limits{.speed_mps = 2};
  EXPECT_EQ(limited(limits, {-3, 1}), (Motion{-2, 1}));
  EXPECT_EQ(limited(limits, {-3, 1}, {}, -2), (Motion{-2, 0}));
  EXPECT_EQ(apply_limits(limits, Effort{0.5}, {}, 0s, 1.9).demand, Demand(Effort{0.5}));
  EXPECT_EQ(apply_limits(limits, Effort{0.5}, {}, 0s, 2).demand, Demand(Effort{}));
}

TEST(Limits, AnUnknownSpeedMayBeTooFast) {
  EXPECT_EQ(apply_limits({.speed_mps = 2}, Effort{0.5}, {}, 0s, std::nullopt).demand, Demand(Effort{}));
}

TEST(Limits, AccelerationBoundsOnlySpeedingUpAndDecelerationOnlySlowing) {
  EXPECT_EQ(limited({.accel_mps2 = 1}, {5, 3}, {1}), (Motion{1.5, 1}));
  EXPECT_EQ(limited({.accel_mps2 = 1}, {-5, -3}, {1}), (Motion{-0.5, -3}));
  EXPECT_EQ(limited({.decel_mps2 = 1}, {0, -3}, {-2}, -2), (Motion{-1.5, -1}));
  EXPECT_EQ(limited({.decel_mps2 = 1}, {5, 3}, {2}, 2), (Motion{5, 3}));
}

TEST(Limits, DecelerationNeverKeepsAVehicleSpeedingUp) {
  EXPECT_EQ(limited({.decel_mps2 = 1}, {0}, {10}, 2).speed_mps, 1.5);
  EXPECT_EQ(limited({.decel_mps2 = 1}, {0}, {2}, 10).speed_mps, 1.5);
  EXPECT_EQ(apply_limits({.decel_mps2 = 1}, Motion{0}, {10}, 1s, std::nullopt).demand, Demand(Motion{9}));
}

TEST(Limits, JerkBoundsTheChangeOfAcceleration) {
  EXPECT_EQ(limited({.jerk_mps3 = 2}, {0, 3, 0, 9}, {0, 1}), (Motion{0, 2, 0, 2}));
}

TEST(Limits, SteeringAngleRateAndLateralAcceleration) {
  EXPECT_EQ(limited({.tire_angle_rad = 0.25}, {0, 0, -0.5}).tire_angle_rad, -0.25);
  EXPECT_EQ(limited({.tire_rate_radps = 0.5}, {0, 0, 1, {}, 3}, {0, 0, 0.25}), (Motion{0, 0, 0.5, {}, 0.5}));
  const Limits lateral{.lateral_accel_mps2 = 2, .wheelbase_m = 2.5};
  EXPECT_NEAR(100 * std::tan(limited(lateral, {1, 0, 0.5}, {}, 10).tire_angle_rad) / 2.5, 2, 1e-9);
  EXPECT_EQ(limited(lateral, {0, 0, 0.5}).tire_angle_rad, 0.5);
}

TEST(Limits, NameTheFirstThatActed) {
  const Clamp clamp = apply_limits({.speed_mps = 2, .tire_angle_rad = 0.1}, Motion{3, 0, 1}, {}, 0s, 0)
                          .clamp.value_or(Clamp());
  EXPECT_EQ(std::tuple(clamp.limit, clamp.setting, clamp.wanted, clamp.given),
            std::tuple("speed_mps", 2, 3, 2));
}

TEST(Ramp, StartsFromTheSlowerOfApprovedAndMeasured) {
  EXPECT_EQ(ramp_start_mps(2, 3), 2);
  EXPECT_EQ(ramp_start_mps(-3, -2), -2);
  EXPECT_EQ(ramp_start_mps(2, -1), 0);
  EXPECT_EQ(ramp_start_mps(2, std::nullopt), 0);
}

}  // namespace
}  // namespace reins
