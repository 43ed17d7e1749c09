// Staging and judging without any driver: the bytes that one would have seen are written by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/front/program/build.hpp"
#include "judging/judge.hpp"

namespace cobeq::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

formats::Object membersOf(const std::string& json) {
  return std::get<formats::Object>(formats::parseJson(json, "test").data);
}

analysis::Decision recordDecision(const storage::Dialect& dialect) {
  const std::string text =
      "       >>SOURCE FORMAT FREE\nIDENTIFICATION DIVISION. PROGRAM-ID. SAMPLE.\n"
      "DATA DIVISION. LINKAGE SECTION.\n"
      "01 REC. 05 TAG PIC XX. 05 AMOUNT PIC S99. 05 TOTAL PIC 99.\n"
      "PROCEDURE DIVISION USING REC.\nIF TAG = 'AB' ADD AMOUNT TO TOTAL.\nGOBACK.\n";
  Diagnostics warnings;
  return analysis::analyse(buildProgram(program::readBundleText("SAMPLE.cbl", text), 0, dialect),
                           {}, warnings);
}

formats::Suite suiteFor(const std::string& dialect) {
  formats::Suite suite;
  suite.origin.dialect.name = dialect;
  suite.origin.dialect.codePage = storage::ibmDialect().codePage.name;
  return suite;
}

/// A suite of one dialect, tried on the program as `dialect` compiles it.
struct Sample {
  explicit Sample(const std::string& suiteDialect = "gnucobol",
                  const storage::Dialect& dialect = storage::gnuCobolDialect())
      : suite(suiteFor(suiteDialect)),
        decision(recordDecision(dialect)),
        setting(
            suite, decision,
            areasOf(decision, {.alignment = 64, .narrow = [](Area&, uint32_t) { return true; }})) {}

  Trial trial(const std::string& given, const std::string& expect = "{}") const {
    formats::Fixture fixture;
    fixture.given = membersOf(given);
    fixture.expect = membersOf(expect);
    return trialOf(fixture, setting);
  }

  Extent extent(const std::string& before, const std::string& after, uint32_t offset = 0) const {
    return {setting.areas.all.front().region, offset, before, after};
  }

  /// The cause, if there is one, and each difference.
  std::vector<std::string> faults(const Trial& trial, const Observation& seen) const {
    const Judge judge(setting);
    const Answer answer = judge.answerOf(trial, seen, trial.expect);
    const formats::FixtureResult result =
        resultOf(answer, judge.compare(trial, trial.expect, answer));
    std::vector<std::string> all;
    if (!result.cause.empty()) all.push_back(result.cause);
    for (const auto& difference : result.differences) all.push_back(target::describe(difference));
    EXPECT_EQ(result.status, all.empty() ? formats::Status::Passed : formats::Status::Failed);
    return all;
  }

  std::vector<std::string> faults(const std::string& expect, const Extent& extent) const {
    return faults(trial("{}", expect), {.extents = {extent}});
  }

  formats::Suite suite;
  analysis::Decision decision;
  Setting setting;
};

TEST(Staging, GivesAParameterItsBlankAndAMargin) {
  const Sample sample;
  const auto blanks = blankLinkage(sample.decision, sample.setting.areas, '#');
  ASSERT_EQ(blanks.size(), 1U);
  EXPECT_THAT(blanks[0].bytes, StartsWith("  0"));
  EXPECT_EQ(blanks[0].bytes.substr(4), "00" + std::string(256, '#'));
  EXPECT_EQ(sample.setting.areas.imageSize, 5U * 64);
}

TEST(Staging, PutsEarlierCallsFirstAndGivesThemTheClock) {
  const Trial trial =
      Sample().trial(R"({"TOTAL":7,"$clock":"2024-02-29 23","$before":[{"TAG":"A"}]})");
  ASSERT_EQ(trial.calls.size(), 2U);
  EXPECT_EQ(trial.calls[0].assignments.at(0).bytes, "A ");
  EXPECT_EQ(trial.calls[0].clock, "2024-02-29T23:00:00.00");
  EXPECT_EQ(trial.calls[1].assignments.at(0).offset, 4U);
  EXPECT_EQ(trial.calls[1].assignments.at(0).bytes, "07");
}

TEST(Staging, SaysWhyAFixtureCannotBeStaged) {
  const Sample sample;
  EXPECT_THAT(sample.trial(R"({"TOTAL":100})").refusal, HasSubstr("outside the field's range"));
  EXPECT_THAT(sample.trial(R"({"$clock":"noon"})").refusal, HasSubstr("$clock is not like"));
  EXPECT_THAT(sample.trial(R"({"$time":1})").refusal, HasSubstr("knows no $time"));
  EXPECT_THAT(sample.trial(R"({"$before":[{"$before":[]}]})").refusal, HasSubstr("each call"));
}

TEST(Staging, ConvertsAMainframesBytesOnlyForGnuCobol) {
  const std::string given = R"({"TAG":{"hex":"C1C2"},"$before":[{"TAG":{"hex":"F1F2"}}]})";
  const Trial converted = Sample("ibm").trial(given, R"({"TAG":{"hex":"C3C4"}})");
  EXPECT_EQ(converted.calls.at(0).assignments.at(0).bytes, "12");
  EXPECT_EQ(converted.calls.at(1).assignments.at(0).bytes, "AB");
  EXPECT_EQ(bytesOf(converted.expect.at(0).second), "CD");
  EXPECT_EQ(Sample("ibm", storage::ibmDialect()).trial(given).calls.at(1).assignments.at(0).bytes,
            "\xC1\xC2");
}

TEST(Judging, ComparesExpectedFieldsAndHoldsEveryOtherByteStill) {
  const Sample sample;
  EXPECT_THAT(sample.faults(R"({"TOTAL":"8.0"})", sample.extent("AB0A07", "AB0A08")), IsEmpty());
  EXPECT_THAT(sample.faults(R"({"TOTAL":9})", sample.extent("AB0A07##", "XY0A08#!")),
              ElementsAre("TOTAL: expected 9, got 8", StartsWith(R"(TAG: expected "AB", got "XY")"),
                          AllOf(StartsWith("REC(8:1)"), HasSubstr("past the end"))));
}

TEST(Judging, LetsAnUnsetOutputChange) {
  const Sample sample;
  Trial trial = sample.trial("{}", R"({"TAG":"AB"})");
  const Observation seen{.extents = {sample.extent("AB0A07", "AB0A08")}};
  EXPECT_THAT(sample.faults(trial, seen), ElementsAre(StartsWith("TOTAL")));
  trial.unset = {"TOTAL"};
  EXPECT_THAT(sample.faults(trial, seen), IsEmpty());
}

TEST(Judging, ForgivesARespelledSignOnlyInASignAndOnlyUnderGnuCobol) {
  const Sample gnu;
  EXPECT_THAT(gnu.faults("{}", gnu.extent("A50500", "A50E00")), IsEmpty());
  EXPECT_THAT(gnu.faults("{}", gnu.extent("A50500", "AE0500")), ElementsAre(StartsWith("TAG")));
  const Sample ibm("ibm", storage::ibmDialect());
  EXPECT_THAT(ibm.faults("{}", ibm.extent("A50500", "A50E00")), ElementsAre(StartsWith("AMOUNT")));
}

TEST(Judging, TakesNothingForGrantedOfAFieldThatWasSeenInPart) {
  const Sample sample;
  EXPECT_THAT(sample.faults("{}", sample.extent("7", "8", 5)),
              ElementsAre(StartsWith("REC(6:1), in TOTAL")));
  EXPECT_THAT(sample.faults(R"({"TOTAL":8})", sample.extent("8", "8", 5)),
              ElementsAre("TOTAL: expected 8, got nothing"));
  EXPECT_THAT(sample.faults(R"({"NONE":8})", sample.extent("8", "8", 5)),
              ElementsAre(StartsWith("it expects NONE")));
}

TEST(Judging, ReportsEffectsThatAreNotExpected) {
  const Sample sample;
  const Trial trial = sample.trial("{}", R"({"TOTAL":8})");
  EXPECT_THAT(sample.faults(trial, {.abend = "S0C7"}),
              ElementsAre(R"($abend: expected nothing, got "S0C7")"));
  EXPECT_THAT(sample.faults(trial, {.returnCode = formats::number(4),
                                    .extents = {sample.extent("AB0A07", "AB0A08")},
                                    .effects = {.displayed = {"HELLO  "}}}),
              ElementsAre(R"($display: expected nothing, got ["HELLO"])",
                          "$returnCode: expected nothing, got 4"));
}

TEST(Judging, FindsAnInputThatDidNotArrive) {
  const Sample sample;
  const auto inputs = sample.trial(R"({"TOTAL":7})").calls.at(0).assignments;
  const auto lost = [&](const std::string& bytes) {
    return lostInputsOf(sample.setting.program, inputs, std::vector{sample.extent(bytes, bytes)});
  };
  EXPECT_THAT(lost("AB0A07"), IsEmpty());
  EXPECT_EQ(target::describe(lost("AB0A06").at(0)),
            "TOTAL: expected 7, got 6 (that is before the call)");
}

TEST(Judging, SkipsForADoubtOnlyWhatHasNotFailed) {
  EXPECT_EQ(resultOf({}, {}, "doubt").status, formats::Status::Skipped);
  EXPECT_EQ(resultOf({.strays = {{"TAG"}}}, {}, "doubt").status, formats::Status::Failed);
}

}  // namespace
}  // namespace cobeq::harness
