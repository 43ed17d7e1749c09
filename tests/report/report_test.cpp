#include <gtest/gtest.h>

#include "cobeq/report/render.hpp"

namespace cobeq::report {
namespace {

using suite::EvidenceKind;
using suite::RuleStatus;
using suite::Status;

suite::Evidence allPassed(const suite::Suite& suite, EvidenceKind kind) {
  suite::Evidence evidence{kind, suite.decision, "target"};
  for (const std::string& hash : bindingsOf(suite, kind, evidence.target)) {
    evidence.results.push_back({"", hash, Status::Passed});
  }
  return evidence;
}

/// R1 has the fixture `own`, and `edge` for its boundary. `other` fires it only in passing.
struct Sample {
  suite::Suite suite;
  suite::Inventory inventory;
  suite::Evidence run;
  suite::Evidence confirmation;
  suite::SourceState source;

  Sample() {
    for (const char* id : {"own", "edge", "other"}) {
      suite.fixtures.push_back({.id = id,
                                .rule = suite.fixtures.empty() ? "R1" : "R2",
                                .fires = {"R1"},
                                .given = {{"A", suite::text(id)}},
                                .expect = {{"B", suite::number(1)}}});
    }
    inventory.rules = {{.id = "R1", .status = RuleStatus::Covered, .observed = true}};
    inventory.boundaries = {
        {.id = "B1", .rule = "R1", .sides = {{"at", suite::SideStatus::Exercised, "edge", true}}}};
    run = allPassed(suite, EvidenceKind::Run);
    confirmation = allPassed(suite, EvidenceKind::Confirm);
  }

  suite::InventoryRule& rule() { return inventory.rules[0]; }
  suite::RetiredFixture signOff() const {
    return {{}, inventory.rules[0].id, "who", "when", "why"};
  }
  Assessment assessed() const { return assess({suite, inventory, confirmation, run, source}); }
};

using Change = void (*)(Sample&);

TEST(Verdicts, AreTheFirstThatFits) {
  // Each change outranks those before it, which stay in force.
  const std::vector<std::pair<std::string_view, Change>> steps{
      {"equal", [](Sample&) {}},
      {"unconfirmed", [](Sample& s) { s.confirmation.results.clear(); }},
      {"unobserved", [](Sample& s) { s.rule().observed = false; }},
      {"changed", [](Sample& s) { s.suite.superseded.push_back(s.signOff()); }},
      {"untested", [](Sample& s) { s.run.results[1].hash = "stale"; }},
      {"different", [](Sample& s) { s.run.results[0].status = Status::Failed; }},
      {"unreachable", [](Sample& s) { s.rule().status = RuleStatus::Unreachable; }},
      {"excluded", [](Sample& s) { s.suite.excluded.push_back(s.signOff()); }}};
  Sample sample;
  for (const auto& [verdict, change] : steps) {
    change(sample);
    EXPECT_EQ(nameOf(sample.assessed().rules[0].verdict), verdict);
  }
}

TEST(Verdicts, RestOnlyOnCurrentResultsOfTheRulesOwnFixtures) {
  const std::vector<std::pair<std::string_view, Change>> cases{
      {"equal", [](Sample& s) { s.run.results[2].status = Status::Failed; }},
      {"equal", [](Sample& s) { s.confirmation.results[0].status = Status::Skipped; }},
      {"different", [](Sample& s) { s.run.results[1].status = Status::Failed; }},
      {"different",
       [](Sample& s) {
         s.suite.fixtures[2].keptFor = {"R1"};
         s.run.results[2].status = Status::Failed;
       }},
      {"different",
       [](Sample& s) {
         s.run.results.insert(s.run.results.begin(), {"", s.run.results[0].hash, Status::Failed});
       }},
      {"untested", [](Sample& s) { s.run.results[0].status = Status::Skipped; }},
      {"untested", [](Sample& s) { s.run.results.resize(1); }},
      {"untested", [](Sample& s) { s.suite.fixtures.resize(1); }},
      {"untested", [](Sample& s) { s.rule().status = RuleStatus::Unreached; }},
      {"untested", [](Sample& s) { s.source.changed = {"A.cbl"}; }},
      {"untested",
       [](Sample& s) {
         s.rule().status = RuleStatus::Unreachable;
         s.source.changed = {"A.cbl"};
       }},
      {"unconfirmed", [](Sample& s) { s.confirmation.results[1].status = Status::Failed; }},
      {"unconfirmed", [](Sample& s) { s.confirmation.target = "other flags"; }},
      {"unconfirmed", [](Sample& s) {
         for (auto& result : s.confirmation.results) result.status = Status::Skipped;
       }}};
  for (size_t i = 0; i < cases.size(); ++i) {
    Sample sample;
    cases[i].second(sample);
    EXPECT_EQ(nameOf(sample.assessed().rules[0].verdict), cases[i].first) << i;
  }
}

TEST(Totals, CountABoundaryOnlyIfNoSideIsLeftOpen) {
  Sample sample;
  auto& sides = sample.inventory.boundaries[0].sides;
  sides.push_back({"above", suite::SideStatus::Unreachable});
  EXPECT_EQ(sample.assessed().totals.boundariesPassed, 1U);
  sample.run.results[1].status = Status::Failed;
  EXPECT_EQ(sample.assessed().totals.boundariesPassed, 0U);
  EXPECT_EQ(sample.assessed().totals.boundariesExercised, 1U);
  sides.push_back({"below", suite::SideStatus::Unreached});
  EXPECT_EQ(sample.assessed().totals.boundariesExercised, 0U);
}

TEST(Markdown, KeepsUsersTextAsText) {
  Sample sample;
  sample.rule().when = {"A < B * 2", "A = '|`*'", "A = '<script>'"};
  sample.inventory.findings = {{"kind", "[a](b) &amp;\n# _c_"}};
  const std::string text = toMarkdown(std::vector{sample.assessed()});
  for (const char* part : {R"(| `A < B * 2`<br>A = '\|\`\*'<br>A = '&lt;script>' |)",
                           R"(| \[a\](b) &amp;amp; \# \_c\_ |)"}) {
    EXPECT_NE(text.find(part), std::string::npos) << text;
  }
}

}  // namespace
}  // namespace cobeq::report
