#include "schedule/scheduler.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cobeq::search {
namespace {

constexpr uint64_t million = 1'000'000;

/// Arms 0 and 1 are of one family, and arm 2 of another.
Scheduler threeArms() { return {{{10, 0}, {4, 0}, {6, 1}}, {10, 10}}; }

std::optional<size_t> nextAbove(const Scheduler& scheduler, double floor) {
  return scheduler.next([&](size_t) { return floor; });
}

TEST(Scheduler, TakesTheHighestYieldThatReachesItsFloor) {
  const Scheduler scheduler = threeArms();
  EXPECT_EQ(nextAbove(scheduler, 1), 0U);
  EXPECT_EQ(scheduler.next([](size_t arm) { return arm == 0 ? INFINITY : 1; }), 2U);
  EXPECT_EQ(nextAbove(scheduler, 11), std::nullopt);
}

TEST(Scheduler, AnArmThatGainsWhatWasForetoldKeepsItsYield) {
  Scheduler scheduler = threeArms();
  scheduler.record(0, 30, 3 * million);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(0), 10);
}

TEST(Scheduler, AFailureCountsAgainstItsFamilyAndMostAgainstItself) {
  Scheduler scheduler = threeArms();
  // A million steps should have gained 10, which is the patience: the family halves.
  scheduler.record(0, 0, million);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(0), 2.5);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(1), 2);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(2), 6);
  EXPECT_EQ(nextAbove(scheduler, 1), 2U);
}

TEST(Scheduler, StopsOnceNothingIsLearnedEvenAfterARush) {
  Scheduler scheduler = threeArms();
  scheduler.record(0, 5000, million);
  int rounds = 0;
  for (; rounds < 1000; ++rounds) {
    const std::optional<size_t> arm = nextAbove(scheduler, 1);
    if (!arm) break;
    scheduler.record(*arm, 0, million);
  }
  EXPECT_LT(rounds, 200);
  EXPECT_GT(rounds, 3);
}

TEST(Scheduler, NewGoalsUndoFailuresButNoGains) {
  Scheduler scheduler = threeArms();
  scheduler.record(0, 0, 5 * million);
  scheduler.record(2, 60, million);
  const double raised = scheduler.yieldOf(2);
  scheduler.forget(1);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(0), 10);
  EXPECT_DOUBLE_EQ(scheduler.yieldOf(2), raised);
  EXPECT_GT(raised, 6);
}

}  // namespace
}  // namespace cobeq::search
