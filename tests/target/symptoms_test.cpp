#include "cobeq/target/symptoms.hpp"

#include <gmock/gmock.h>

#include "cobeq/base/mapped.hpp"

namespace cobeq::target {
namespace {

using formats::Cause;
using formats::Difference;
using formats::FixtureResult;
using testing::ElementsAre;

Difference differing(const char* key, const char* expected, const char* actual) {
  return {key, formats::text(expected), formats::text(actual)};
}

FixtureResult failedWith(std::vector<Difference> differences) {
  return {.differences = std::move(differences)};
}

std::vector<std::string> looksOf(std::vector<Difference> differences) {
  return mapped(symptomsOf(failedWith(std::move(differences))),
                [](const Symptom& one) { return one.output + (one.isSlight ? ", slightly" : ""); });
}

formats::Fixture feeSetAt(const char* id, const char* rule, uint32_t line) {
  formats::Fixture fixture;
  fixture.id = id;
  fixture.provenance = {{"fee", rule, "FEE.cbl", {line}}};
  return fixture;
}

TEST(Symptoms, APassHasNone) {
  EXPECT_THAT(symptomsOf({.status = formats::Status::Passed}), testing::IsEmpty());
}

TEST(Symptoms, ACentIsSlightAndADollarOrACodeIsNot) {
  EXPECT_THAT(looksOf({differing("tax", "1.00", "1.01"), differing("code", "4", "5"),
                       differing("fee", "12.00", "13.00")}),
              ElementsAre("code", "fee", "tax, slightly"));
}

TEST(Symptoms, APrintedCopyIsAsSlightAsItsAmount) {
  const Difference printed = differing("line", "$1.00", "$1.01");
  EXPECT_THAT(looksOf({differing("tax", "1.00", "1.01"), printed}),
              ElementsAre("line, slightly", "tax, slightly"));
  EXPECT_THAT(looksOf({printed}), ElementsAre("line"));
}

TEST(Symptoms, NumbersInAKeyDoNotCount) {
  EXPECT_THAT(
      looksOf({differing("$files.OUT[0].A1", "x", "y"), differing("$files.OUT[12].A2", "x", "z")}),
      ElementsAre("$files.OUT[n].An"));
}

TEST(Symptoms, AFaultIsKnownWithoutWhatItQuotes) {
  EXPECT_EQ(symptomsOf({.cause = "not JSON: oops"}), symptomsOf({.cause = "not JSON: other"}));
  EXPECT_NE(symptomsOf({.cause = "not JSON: oops"}), symptomsOf({.cause = "no answer"}));
}

TEST(Groups, AreByTheOutputsAndTheStatementsThatSetThem) {
  std::vector fixtures{feeSetAt("a", "R1", 10), feeSetAt("b", "R1", 10), feeSetAt("c", "R2", 20)};
  fixtures[0].fixtureClass = formats::FixtureClass::Extreme;
  const FixtureResult large = failedWith({differing("fee", "12.00", "-3.50")});
  const FixtureResult small = failedWith({differing("fee", "12.00", "13.00")});
  const std::vector<Failure> failures{
      {&fixtures.at(0), &large, 5}, {&fixtures.at(1), &small}, {&fixtures.at(2), &small}};
  const std::vector<Cause> causes = groupFailures(failures, {});
  ASSERT_EQ(causes.size(), 2U);
  EXPECT_THAT(causes[0].fixtures, ElementsAre("b", "a")) << "the ordinary one shows it";
  EXPECT_EQ(causes[0].differences, small.differences);
  EXPECT_EQ(causes[0].count, 6U);
  EXPECT_EQ(causes[0].largest, "15.50");
  EXPECT_THAT(causes[0].rules, ElementsAre("R1"));
  EXPECT_FALSE(causes[0].isTested);
  EXPECT_THAT(causes[1].rules, ElementsAre("R2"));
  EXPECT_EQ(causes[1].largest, "1.00");
}

TEST(Groups, OneAnswerSuggestsNoRounding) {
  formats::Fixture fixture = feeSetAt("a", "R1", 10);
  fixture.provenance.front().lastStore.exact = "0.135";
  EXPECT_EQ(causeShownBy(fixture, failedWith({differing("fee", "0.13", "0.14")}), {}).hint, "");
}

TEST(Ranks, TheLargestAmountLeadsAndCentsComeLast) {
  const auto cause = [](const Difference& difference, uint64_t count) {
    Cause made = causeShownBy({}, failedWith({difference}), {});
    made.count = count;
    return made;
  };
  std::vector causes{cause(differing("cents", "1.00", "1.01"), 500),
                     cause(differing("rare", "A", "B"), 1), cause(differing("common", "A", "B"), 9),
                     cause(differing("nine", "10.00", "1.00"), 50),
                     cause(differing("eighty", "10.00", "90.00"), 1)};
  rankCauses(causes, 'F');
  EXPECT_THAT(mapped(causes, [](const Cause& one) { return one.id + " " + one.outputs.at(0); }),
              ElementsAre("F1 eighty", "F2 nine", "F3 common", "F4 rare", "F5 cents"));
}

}  // namespace
}  // namespace cobeq::target
