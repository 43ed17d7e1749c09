// Each case is a small program with fixtures worked out by hand, confirmed under the real cobc.
#include "cobeq/harness/gnucobol.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Row {
  std::string given;
  std::string expect;
  std::string fires;
};

struct Case {
  std::string data;  ///< Before the LINKAGE SECTION, which has A, B and C.
  std::string procedure;
  std::vector<Row> rows;
  std::string paragraph;
};

formats::Object objectOf(const std::string& json) {
  return std::get<formats::Object>(formats::parseJson(json, "row").data);
}

/// What is wrong with each fixture that does not pass.
std::vector<std::string> faultsOf(const Case& wanted) {
  const std::string text =
      "       >>SOURCE FORMAT FREE\nIDENTIFICATION DIVISION. PROGRAM-ID. SAMPLE.\n"
      "DATA DIVISION. WORKING-STORAGE SECTION.\n01 SPARE PIC X.\n" +
      wanted.data +
      "\nLINKAGE SECTION.\n01 AREA-1. 05 A PIC 9. 05 B PIC 9. 05 C PIC 99.\n"
      "PROCEDURE DIVISION USING AREA-1.\n" +
      wanted.procedure + "\n";
  formats::DecisionConfiguration configuration;
  if (!wanted.paragraph.empty()) configuration.paragraph = formats::Placed{wanted.paragraph};
  Diagnostics warnings;
  const analysis::Decision decision = analysis::analyse(
      buildProgram(program::readBundleText("SAMPLE.cbl", text), 0, storage::gnuCobolDialect()),
      configuration, warnings);
  formats::Suite suite{.decision = "SAMPLE"};
  suite.origin.dialect.name = "gnucobol";
  for (const Row& row : wanted.rows) {
    formats::Fixture fixture{.id = row.given};
    fixture.given = objectOf(row.given);
    fixture.expect = objectOf(row.expect);
    std::istringstream rules(row.fires);
    for (std::string rule; rules >> rule;) fixture.fires.push_back(rule);
    suite.fixtures.push_back(std::move(fixture));
  }
  const formats::Evidence evidence = confirm(findCompiler(), suite, decision, {.threads = 2});
  std::vector<std::string> faults = evidence.notes;
  for (const formats::FixtureResult& result : evidence.results) {
    if (result.status == formats::Status::Passed) continue;
    faults.push_back(result.id + ": " + result.cause);
    for (const formats::Difference& difference : result.differences) {
      faults.back() += target::describe(difference);
    }
  }
  return faults;
}

TEST(Probes, KeepEachElseWithItsIfWhenOnlyAPeriodEndsThem) {
  EXPECT_THAT(faultsOf({.procedure = "IF A = 1 IF B = 1 NEXT SENTENCE ELSE MOVE 1 TO C.\n"
                                     "IF A = 2 MOVE 5 TO C IF B = 2 MOVE 6 TO C.\nGOBACK.",
                        .rows = {{R"({"A":1,"B":1})", R"({"C":0})", "R1 R7"},
                                 {R"({"A":1,"B":0})", R"({"C":1})", "R2 R7"},
                                 {R"({"A":2,"B":2})", R"({"C":6})", "R3 R4 R5"},
                                 {R"({"A":2,"B":0})", R"({"C":5})", "R3 R4 R6"}}}),
              IsEmpty());
}

TEST(Probes, LeaveAStatementWithoutSizeErrorFreeToOverflow) {
  // The inner ADD has no phrase, so 99 + 2 is stored as 1.
  EXPECT_THAT(
      faultsOf({.procedure = "MOVE 7 TO RETURN-CODE\n"
                             "ADD 5 TO A ON SIZE ERROR ADD 2 TO C.\nGOBACK.",
                .rows = {{R"({"A":4,"C":99})", R"({"A":9,"C":99,"$returnCode":7})", "R1 R3"},
                         {R"({"A":5,"C":99})", R"({"A":5,"C":1,"$returnCode":7})", "R1 R2"}}}),
      IsEmpty());
}

TEST(Probes, TellAnUnwrittenArmFromAWrittenOneInTheSameLoop) {
  EXPECT_THAT(
      faultsOf(
          {.data = "01 I PIC 9.",
           .procedure = "PERFORM VARYING I FROM 1 BY 1 UNTIL I > A\n"
                        "EVALUATE I WHEN 1 MOVE 3 TO C END-EVALUATE END-PERFORM GOBACK.",
           .rows = {{R"({"A":1})", R"({"C":3})", "R1"}, {R"({"A":2})", R"({"C":3})", "R1 R2"}}}),
      IsEmpty());
}

TEST(Probes, FollowGoToDependingAndSearchWithoutAtEnd) {
  EXPECT_THAT(faultsOf({.data = "01 T VALUE '47'. 05 E PIC 9 OCCURS 2 INDEXED BY X.",
                        .procedure = "GO TO ONE TWO DEPENDING ON A. GOBACK.\n"
                                     "ONE. MOVE 1 TO C GOBACK.\n"
                                     "TWO. SEARCH E WHEN E (X) = B MOVE 2 TO C. GOBACK.",
                        .rows = {{R"({"A":1})", R"({"C":1})", "R1"},
                                 {R"({"A":3})", R"({"C":0})", "R3"},
                                 {R"({"A":2,"B":7})", R"({"C":2})", "R2 R4"},
                                 {R"({"A":2,"B":5})", R"({"C":0})", "R2 R5"}}}),
              IsEmpty());
}

TEST(Probes, NameTheRulesThatAFixtureGetsWrong) {
  EXPECT_THAT(faultsOf({.procedure = "IF A = 1 MOVE 1 TO C ELSE MOVE 1 TO C. GOBACK.",
                        .rows = {{R"({"A":1})", R"({"C":1})", "R2"}}}),
              ElementsAre(HasSubstr("did not fire R2, which the fixture lists, and fired R1")));
}

TEST(Paragraphs, ReachUnnamedAndLocalRecordsAfterAnEarlyExit) {
  EXPECT_THAT(
      faultsOf({.data = "01 FILLER. 05 FLAG PIC X. 88 DONE VALUE 'Y'.\n"
                        "LOCAL-STORAGE SECTION. 01 TOTAL PIC 9(4) VALUE 7.",
                .procedure = "MAIN SECTION. MOVE 'N' TO FLAG MOVE 1 TO TOTAL PERFORM WORK\n"
                             "MOVE TOTAL TO C GOBACK.\n"
                             "WORK. IF DONE MOVE 12 TO TOTAL GOBACK ELSE MOVE 34 TO TOTAL.\n"
                             "AFTERWARDS. MOVE 56 TO TOTAL.",
                .rows = {{R"({"FLAG":"Y"})", R"({"TOTAL":12})", "R1"},
                         {R"({"FLAG":"N"})", R"({"TOTAL":34})", "R2"}},
                .paragraph = "WORK"}),
      IsEmpty());
}

TEST(Paragraphs, StartWithTheirOutputsInitialized) {
  EXPECT_THAT(faultsOf({.data = "01 MARK PIC X VALUE 'V'.",
                        .procedure = "MAIN. PERFORM WORK DISPLAY MARK GOBACK.\n"
                                     "WORK. IF A = 1 MOVE 'M' TO MARK.",
                        .rows = {{R"({"A":0})", R"({"MARK":""})", "R2"}},
                        .paragraph = "WORK"}),
              IsEmpty());
}

TEST(Paragraphs, MayHaveTheNameOfADataItem) {
  const Case shared{.data = "01 WORK PIC 9 VALUE 2. 01 DONE PIC 9 VALUE 4.",
                    .procedure =
                        "MAIN. PERFORM WORK THRU DONE GOBACK.\n"
                        "WORK. PERFORM WORK TIMES ADD DONE TO C END-PERFORM GO TO DONE.\n"
                        "DONE. EXIT.",
                    .rows = {{R"({"C":1})", R"({"C":9})", "R1"}},
                    .paragraph = "WORK THRU DONE"};
  EXPECT_THAT(faultsOf(shared), IsEmpty());
}

TEST(Storage, IsFreshForEachFixture) {
  EXPECT_THAT(
      faultsOf({.data = "01 CALLS PIC 9 VALUE 0.",
                .procedure = "ADD 1 TO CALLS MOVE CALLS TO C GOBACK.",
                .rows = {{R"({"A":1})", R"({"C":1})", "R1"}, {R"({"A":2})", R"({"C":1})", "R1"}}}),
      IsEmpty());
}

TEST(Storage, IsUnchangedByReadingASignedNumber) {
  const Case reads{.data = "01 PAIR VALUE '15'. 05 N PIC S99. 01 M PIC S999 COMP-3.",
                   .procedure = "MAIN. PERFORM WORK MOVE M TO C GOBACK.\nWORK. MOVE N TO M.",
                   .rows = {{"{}", R"({"M":15})", "R1"}},
                   .paragraph = "WORK"};
  EXPECT_THAT(faultsOf(reads), IsEmpty());
}

TEST(Storage, ShowsAWritePastTheEndOfARecord) {
  EXPECT_THAT(faultsOf({.procedure = "MOVE 'X' TO AREA-1 (A:1) GOBACK.",
                        .rows = {{R"({"A":6})", R"({"A":6})", "R1"}}}),
              ElementsAre(HasSubstr("past the end of the record")));
}

}  // namespace
}  // namespace cobeq::harness::gnucobol
