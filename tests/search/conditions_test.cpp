#include "causes/conditions.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cobeq/base/mapped.hpp"
#include "modelled.hpp"

namespace cobeq::search {
namespace {

constexpr const char* mileageProgram = R"(IDENTIFICATION DIVISION.
PROGRAM-ID. MAIN.
DATA DIVISION.
LINKAGE SECTION.
01 REQUEST.
   05 MILES PIC 9(5).
   05 STATE-CD PIC XX.
   05 START-DATE PIC 9(8).
01 REPLY.
   05 FEE PIC 99.
   05 STATE-OUT PIC XX.
   05 DATE-OUT PIC 9(8).
PROCEDURE DIVISION USING REQUEST REPLY.
    MOVE STATE-CD TO STATE-OUT
    MOVE START-DATE TO DATE-OUT
    IF MILES > 7000 MOVE 25 TO FEE ELSE MOVE 0 TO FEE END-IF
    GOBACK.
)";

struct Trip {
  int miles = 0;
  std::string state;
  int day = 0;  ///< Of February 2021, which starts on a Monday.
};

/// Of a target that fails just those trips, out of a grid of them.
std::vector<std::string> conditionOf(const std::function<bool(const Trip&)>& fails,
                                     const std::string& secret = "none") {
  Modelled modelled(mileageProgram);
  Quantities quantities(modelled.runner, [&](std::string_view name) { return name == secret; });
  std::vector<Facts> failures;
  std::vector<Facts> passes;
  for (int miles = 1000; miles <= 10000; miles += 1000) {
    for (const char* state : {"OH", "KY", "WV", "MI"}) {
      for (int day = 1; day <= 28; ++day) {
        Case input =
            modelled.caseOf(fmt::format(R"({{"MILES": {}, "STATE-CD": "{}", "START-DATE": {}}})",
                                        miles, state, 20210200 + day));
        const CaseRun run = modelled.runner.run(input).value_or(CaseRun());
        (fails({miles, state, day}) ? failures : passes).push_back(quantities.factsOf(input, run));
      }
    }
  }
  const auto address = [](const Facts& facts) { return &facts; };
  return inWords(quantities, learnCondition(quantities, mapped(failures, address),
                                            mapped(passes, address), false));
}

TEST(Conditions, ATestOfTheCobolIsSaidInItsOwnWords) {
  EXPECT_THAT(conditionOf([](const Trip& trip) { return trip.miles > 7000; }),
              testing::ElementsAre("MILES > 7000"));
  EXPECT_THAT(conditionOf([](const Trip& trip) { return trip.miles <= 7000; }),
              testing::ElementsAre("MILES <= 7000"));
}

TEST(Conditions, ABandInOneState) {
  EXPECT_THAT(conditionOf([](const Trip& trip) {
                return trip.state == "WV" && trip.miles >= 3000 && trip.miles <= 5000;
              }),
              testing::UnorderedElementsAre(testing::MatchesRegex("STATE-CD is .WV."),
                                            "MILES is from 3000 to 5000"));
}

TEST(Conditions, AWeekday) {
  EXPECT_THAT(conditionOf([](const Trip& trip) { return trip.day % 7 == 0; }),
              testing::ElementsAre("the weekday of START-DATE is Sunday"));
}

TEST(Conditions, WhatAlwaysFailsHasNone) {
  EXPECT_THAT(conditionOf([](const Trip&) { return true; }), testing::IsEmpty());
}

TEST(Conditions, NoneIsPutOnASecretValue) {
  EXPECT_THAT(conditionOf([](const Trip& trip) { return trip.state == "WV"; }, "STATE-CD"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace cobeq::search
