#include "cobeq/base/progress.hpp"

#include <gtest/gtest.h>

namespace cobeq {
namespace {

TEST(Progress, TheTimeLeftFollowsTheWeightLeft) {
  const Progress::Clock::time_point start;
  Progress progress("generating", 3, 100, start);
  EXPECT_EQ(progress.line(start + std::chrono::seconds(5)), "generating: 0 of 3 done");
  progress.finishOne(20);
  EXPECT_EQ(progress.line(start + std::chrono::seconds(10)),
            "generating: 1 of 3 done, about 40 s left");
  EXPECT_EQ(progress.line(start + std::chrono::hours(1)),
            "generating: 1 of 3 done, about 4.0 h left");
  progress.finishOne(30);
  EXPECT_EQ(progress.line(start + std::chrono::minutes(14)),
            "generating: 2 of 3 done, about 14 min left");
}

}  // namespace
}  // namespace cobeq
