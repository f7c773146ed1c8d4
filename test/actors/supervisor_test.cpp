// The supervisor with a commander of the test's own, as in a plugin that somebody else wrote.

#include <cmath>

#include <gmock/gmock.h>

#include <reins/actors/messages/feedback.hpp>
#include <reins/actors/messages/request.hpp>
#include <reins/actors/safety/supervisor.hpp>
#include <reins/runtime/actor/swap.hpp>
#include <reins/runtime/host/runtime.hpp>

#include "support/drive.hpp"
#include "support/files.hpp"

namespace reins::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Commander : Actor {
  Commander(Context& context, const std::function<void(Commander&)>& declare) : Actor(context) {
    declare(*this);
  }

  void at(Duration time, const Action& action) { timer(action).set(Time(time)); }
  void ask(Duration time, const Request& asked) {
    at(time, [this, asked] { request(asked); });
  }
  void leave(Duration time) {
    at(time, [this] { context().runtime().ask_to_leave(); });
  }

  Output<Request> request = output(topics::request);
  Output<Speed> speed = output(topics::speed);
};

class Supervised : public testing::Test {
 protected:
  Wire run(const std::function<void(Commander&)>& script, const SupervisorOptions& options = {}) {
    const auto declare = [&](Commander& commander) {
      commander.on(topics::approval, [this](const Approval& given) { approval = given; });
      commander.on(topics::movement, [this](Movement said) { movement = said; });
      commander.on(topics::stop_status, [this, &commander](const StopStatus& status) {
        stays_latched = status.latched;
        safe_from = status.safe_to_leave ? std::min(safe_from, commander.now()) : never;
      });
      script(commander);
    };
    return drive.run({.wire = [&](Vehicle& vehicle) {
      vehicle.add<Commander>("commander", lanes::command, declare);
      add_supervisor(vehicle, options);
    }});
  }

  std::vector<std::string> latches_for(const Request& request) {
    return run([&](Commander& commander) { commander.ask(1s, request); }).said("supervisor", "latched");
  }

  Scratch scratch;
  Drive drive{scratch.write("bare.toml", ""), 5};
  Approval approval;
  Movement movement = Movement::unknown;
  bool stays_latched = false;
  Time safe_from = never;
};

constexpr Time late{60s};

TEST_F(Supervised, OnlyAPersonMayDriveWithNoDeadline) {
  for (const Demand& demand : {Demand(Motion{1}), Demand(Effort{0.5}), Demand(Stop{1})}) {
    EXPECT_THAT(latches_for({demand}), ElementsAre(HasSubstr("command has no deadline")));
    EXPECT_THAT(latches_for({demand, Source::software}), ElementsAre(HasSubstr("command has no deadline")));
    EXPECT_THAT(latches_for({demand, Source::person}), IsEmpty());
  }
  EXPECT_THAT(latches_for({Stop()}), IsEmpty());
  EXPECT_THAT(latches_for({Release()}), IsEmpty());
}

TEST_F(Supervised, ARequestThatIsNotFiniteLatches) {
  EXPECT_THAT(latches_for({Motion{.jerk_mps3 = std::nan("")}, Source::software, Time(1s), late}),
              ElementsAre(HasSubstr("command not finite")));
}

TEST_F(Supervised, LimitsApplyToARequestThatNamesNoSource) {
  drive.set("supervisor.limits.speed_mps", "2");
  EXPECT_THAT(latches_for({Motion{3}, Source::nobody, Time(1s), late}), IsEmpty());
  EXPECT_EQ(approval.request.demand, Demand(Motion{2}));
}

TEST_F(Supervised, AnExitWithTheSpeedLostWaitsUntilTheLastKnownSpeedIsBrakedAway) {
  run([](Commander& commander) {
    commander.at(100ms, [&] { commander.speed({-3}); });
    commander.leave(2s);
  });
  EXPECT_NEAR(to_seconds(safe_from), 2 + 3 / 1.5, 0.021);
}

}  // namespace
}  // namespace reins::test
