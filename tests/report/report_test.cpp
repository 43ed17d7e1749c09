#include <gtest/gtest.h>

#include "cobeq/report/render.hpp"

namespace cobeq::report {
namespace {

using formats::EvidenceKind;
using formats::RuleStatus;
using formats::Status;
using ledger::EntryKind;
using ledger::EntryState;

formats::Evidence allPassed(const formats::Suite& suite, EvidenceKind kind) {
  formats::Evidence evidence{kind, suite.decision, "target"};
  for (const std::string& hash : bindingsOf(suite, kind, evidence.target)) {
    evidence.results.push_back({"", hash, Status::Passed});
  }
  return evidence;
}

/// R1 has the fixture `own`, and `edge` for its boundary. `other` fires it only in passing.
struct Sample {
  formats::Suite suite;
  formats::Inventory inventory;
  formats::Evidence run;
  formats::Evidence confirmation;
  formats::SourceState source;
  ledger::History history;

  Sample() {
    for (const char* id : {"own", "edge", "other"}) {
      suite.fixtures.push_back({.id = id,
                                .rule = suite.fixtures.empty() ? "R1" : "R2",
                                .fires = {"R1"},
                                .given = {{"A", formats::text(id)}},
                                .expect = {{"B", formats::number(1)}}});
    }
    inventory.rules = {{.id = "R1", .status = RuleStatus::Covered, .observed = true}};
    inventory.boundaries = {{.id = "B1",
                             .rule = "R1",
                             .sides = {{"at", formats::SideStatus::Exercised, "edge", true}}}};
    run = allPassed(suite, EvidenceKind::Run);
    confirmation = allPassed(suite, EvidenceKind::Confirm);
  }

  formats::InventoryRule& rule() { return inventory.rules[0]; }
  formats::RetiredFixture signOff() const {
    return {{}, inventory.rules[0].id, "who", "when", "why"};
  }
  void decide(ledger::EntryKind kind, ledger::EntryState state = ledger::EntryState::InForce) {
    history.push_back({{.kind = kind, .reviewer = "who", .reason = "why"}, state, 0, "", {"R1"}});
  }
  Assessment assessed() const {
    return assess({suite, inventory, confirmation, run, source, false, {}, history});
  }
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
      // Fixtures fire it, so its proof is void.
      {"different", [](Sample& s) { s.rule().status = RuleStatus::Unreachable; }},
      {"unreachable",
       [](Sample& s) {
         for (formats::Fixture& fixture : s.suite.fixtures) fixture.fires.clear();
       }},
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
      {"untested", [](Sample& s) { s.suite.fixtures[1].seal = "of other values"; }},
      {"untested", [](Sample& s) { s.run.isEdited = true; }},
      {"untested", [](Sample& s) { s.decide(EntryKind::Amend, EntryState::Pending); }},
      {"changed", [](Sample& s) { s.decide(EntryKind::Amend); }},
      {"changed", [](Sample& s) { s.rule().legacy.emplace(); }},
      {"excluded", [](Sample& s) { s.decide(EntryKind::Exclude); }},
      {"equal", [](Sample& s) { s.decide(EntryKind::Exclude, EntryState::Stale); }},
      {"equal",
       [](Sample& s) {
         s.suite.superseded.push_back(s.signOff());
         s.decide(EntryKind::Amend, EntryState::Withdrawn);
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
  sides.push_back({"above", formats::SideStatus::Unreachable});
  EXPECT_EQ(sample.assessed().totals.boundariesPassed, 1U);
  sample.run.results[1].status = Status::Failed;
  EXPECT_EQ(sample.assessed().totals.boundariesPassed, 0U);
  EXPECT_EQ(sample.assessed().totals.boundariesExercised, 1U);
  sides.push_back({"below", formats::SideStatus::Unreached});
  EXPECT_EQ(sample.assessed().totals.boundariesExercised, 0U);
}

void expectIn(const std::string& text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in:\n" << text;
  }
}

TEST(Markdown, KeepsUsersTextAsText) {
  Sample sample;
  sample.inventory.assumptions = {"A < B * 2", "A = '|`*'", "A = '<script>'"};
  sample.inventory.findings = {{formats::FindingKind::Hazard, "[a](b) &amp;\n# _c_"}};
  expectIn(toText(std::vector{sample.assessed()}, Format::Markdown),
           {R"(: `A < B * 2`<br>A = '\|\`\*'<br>A = '&lt;script>')",
            R"(| \[a\](b) &amp;amp; \# \_c\_ |)"});
}

TEST(Html, KeepsUsersTextAsText) {
  const std::string bait = "\"><script>\xFF";
  Sample sample;
  sample.suite.decision = sample.run.build = sample.rule().file = sample.rule().paragraph = bait;
  sample.rule().when = sample.rule().then = sample.suite.fixtures[0].stubs = {bait};
  sample.decide(EntryKind::Amend);
  sample.history[0].entry.reason = sample.history[0].entry.then = bait;
  // One rule is drawn as a tree, and many as a map.
  for (const size_t rules : {1, 40}) {
    sample.inventory.rules.resize(rules, {.id = bait, .paragraph = bait});
    Assessment assessment = sample.assessed();
    assessment.dossier.texts = {{bait, {bait}}};
    const std::string html = toText(std::vector{assessment}, Format::Html);
    expectIn(html, {"&quot;&gt;&lt;script&gt;\uFFFD", rules == 1 ? "A tree of" : "A map of"});
    EXPECT_EQ(html.find("<script"), std::string::npos);
  }
}

std::string firstPageOf(const Assessment& assessment) {
  const std::string text = toText(std::vector{assessment}, Format::Markdown);
  return text.substr(0, text.find("## Contents"));
}

TEST(FirstPage, CallsARuleByItsBusinessNameAlsoInAWarning) {
  Sample sample;
  sample.decide(EntryKind::Name);
  sample.history[0].entry.name = "Senior waiver";
  sample.decide(EntryKind::Amend);
  sample.run.partial = "--rule R1";
  expectIn(firstPageOf(sample.assessed()), {"| Senior waiver (R1)", "R1 “Senior waiver”"});
}

TEST(FirstPage, PutsRowsThatDoNotFitAfterTheContentsAndCutsNone) {
  Sample sample;
  const std::string reason = std::string(400, 'x') + " to the end";
  for (int count = 0; count < 25; ++count) {
    sample.decide(EntryKind::Amend);
    sample.history.back().entry.reason = reason;
  }
  const Assessment assessment = sample.assessed();
  expectIn(firstPageOf(assessment), {reason, "more changes, continued after the contents"});
  expectIn(toText(std::vector{assessment}, Format::Markdown),
           {"[Changed on purpose, continued](#changed-continued)", "<a id=\"changed-continued\">",
            "And 5 more changes, in the appendix."});
}

TEST(Csv, HasNoFormula) {
  Sample sample;
  sample.decide(EntryKind::Exclude);
  sample.history[0].entry.reason = "=1+1";
  sample.history[0].entry.reviewer = "\t@\"a\",b";
  expectIn(toText(std::vector{sample.assessed()}, Format::Csv),
           {",\"'\t@\"\"a\"\",b\",", ",\"'=1+1\","});
}

TEST(Report, NamesAllThatTheVerdictsRestOn) {
  Sample sample;
  sample.suite.normalisations.push_back(
      {.kind = formats::NormalisationKind::Mask, .fields = {"STAMP"}, .reason = "it is the time"});
  sample.inventory.assumptions = {"AGE > 0"};
  sample.suite.fixtures[0].stubs = {"CALL RATES"};
  sample.suite.fixtures[0].restsOn = {"spaces count as zeros"};
  sample.suite.fixtures[0].unset = {"SPARE"};
  sample.confirmation.notes = {"Statuses were injected."};
  sample.run = allPassed(sample.suite, EvidenceKind::Run);
  sample.run.build = "build 7";
  sample.run.partial = "--rule R1";
  const std::vector decisions{sample.assessed()};
  for (const std::string& text :
       {toText(decisions, Format::Html), toText(decisions, Format::Markdown)}) {
    expectIn(text, {"STAMP", "it is the time", "trailing spaces are ignored", "AGE ", "CALL RATES",
                    "spaces count as zeros", "SPARE", "Statuses were injected.", "build 7",
                    "was partial (--rule R1)", "confirmed by the user's driver",
                    "does not show that either program is correct"});
  }
}

}  // namespace
}  // namespace cobeq::report
