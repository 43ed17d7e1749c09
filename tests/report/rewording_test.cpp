// What is made of a suite and its inventory does not depend on the words in them.
#include "cobeq/base/text.hpp"
#include "cobeq/ledger/update_suite.hpp"
#include "cobeq/report/dossier.hpp"
#include "cobeq/report/failures.hpp"
#include "project/support.hpp"

namespace cobeq::report {
namespace {

constexpr const char* rewordedProgram = R"(IDENTIFICATION DIVISION.
PROGRAM-ID. A.
DATA DIVISION.
WORKING-STORAGE SECTION.
COPY GONE.
LINKAGE SECTION.
01 N PIC 9(4).
01 T PIC X.
01 R PIC 9(4).
PROCEDURE DIVISION USING N T R.
    COMPUTE R = N / 4
    IF T < 'A' MOVE 9999 TO R END-IF
    IF N > 9999 MOVE 1 TO R END-IF
    IF N = 77 MOVE LOST TO R
       IF T = 'B' MOVE 2 TO R ELSE MOVE 3 TO R END-IF END-IF
    IF N = 88 XML PARSE T PROCESSING PROCEDURE P END-XML END-IF
    GOBACK.
P. EXIT.
)";

/// No two strings come out alike, so that groups by words would fall apart.
void reword(Dossier& dossier) {
  size_t count = 0;
  const auto replace = [&](std::string& text) {
    if (!text.empty()) text = "words " + std::to_string(++count);
  };
  for (formats::InventoryRule& rule : dossier.inventory.rules) {
    replace(rule.reason.text);
    replace(rule.anchor);
  }
  for (formats::Boundary& boundary : dossier.inventory.boundaries) {
    for (formats::BoundarySide& side : boundary.sides) replace(side.reason.text);
  }
  for (formats::Finding& finding : dossier.inventory.findings) replace(finding.text);
  for (formats::Fixture& fixture : dossier.suite.fixtures) {
    replace(fixture.why);
    for (formats::Provenance& one : fixture.provenance) std::ranges::for_each(one.steps, replace);
    if (fixture.platform) std::ranges::for_each(fixture.platform->reasons, replace);
  }
}

/// Of a target that compares text in ASCII, and rounds where COBOL cuts.
formats::Evidence faultyRunOf(const formats::Suite& suite) {
  formats::Evidence run{formats::EvidenceKind::Run, suite.decision, "target"};
  const std::vector<std::string> hashes = bindingsOf(suite, run.kind, run.target);
  for (const formats::Fixture& fixture : suite.fixtures) {
    formats::FixtureResult result{fixture.id, hashes[run.results.size()], formats::Status::Passed};
    const formats::Value expected = *formats::find(fixture.expect, "R");
    const int n = std::stoi(formats::toJsonLine(*formats::find(fixture.given, "N")));
    const formats::Value actual = fixture.platform ? *formats::find(fixture.platform->expect, "R")
                                  : expected == formats::number(n / 4)
                                      ? formats::number((n + 2) / 4)
                                      : expected;
    if (actual != expected) {
      result.status = formats::Status::Failed;
      result.differences = {{"R", expected, actual}};
    }
    run.results.push_back(std::move(result));
  }
  return run;
}

/// Each verdict with its group and gaps, each obstacle with its count, and each hint.
std::string conclusionsOf(const Dossier& dossier) {
  const Assessment assessment = assess(dossier);
  std::string all;
  for (const RuleVerdict& rule : assessment.rules)
    all += std::string(nameOf(rule.verdict)) + ": " + rule.gist + ", " +
           counted(rule.gaps.size(), "gap") + "\n";
  const Summary summary = summarise(assessment);
  const EstateRanking ranking = rankingOf(overviewOf({&summary, 1}));
  for (const Obstacle& one : ranking.copybooks)
    all += "copybook " + one.name + " costs " + counted(one.rules, "rule") + "\n";
  for (const Obstacle& one : ranking.statements)
    all += "statement at " + one.example + " costs " + counted(one.rules, "rule") + "\n";
  const LineFinder noLines = [](const std::string&, uint32_t) { return ""; };
  for (const auto& [id, text] : explainEachFailure(
           dossier.suite, dossier.inventory, dossier.run.value_or(formats::Evidence()), noLines))
    all += id + " " + text.substr(std::min(text.find("hint: "), text.size()));
  return all;
}

using Rewording = project::Project;

TEST_F(Rewording, ChangesNoVerdictCountGroupOrHint) {
  const project::Loaded loaded =
      project::loadOnly({.sources = {write("A.cbl", rewordedProgram)}}, {.otherDialect = true});
  const project::Skeleton made = ledger::updateSuite(loaded, folder.path(), {}, 1, {}).made;
  Dossier dossier{made.suite, made.inventory, std::nullopt, faultyRunOf(made.suite)};
  const std::string before = conclusionsOf(dossier);
  for (const char* part :
       {"unreachable: ", "untested: ", "different: ", "copybook GONE costs 3 rules",
        "statement at A.cbl:16 costs 1 rule", "in ASCII order"})
    EXPECT_THAT(before, testing::HasSubstr(part));
  reword(dossier);
  EXPECT_EQ(conclusionsOf(dossier), before);
}

}  // namespace
}  // namespace cobeq::report
