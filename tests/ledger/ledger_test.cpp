// Entries, their history, and the suite that follows from them. R1 doubles an N above 9.
#include <algorithm>

#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/ledger/triage.hpp"
#include "cobeq/ledger/update_suite.hpp"
#include "cobeq/ledger/verification.hpp"
#include "cobeq/ledger/what_if.hpp"
#include "project/support.hpp"

namespace cobeq::ledger {
namespace {

using project::errorOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Ledgers : public project::Project {
 protected:
  void SetUp() override { ASSERT_EQ(update("N * 2"), Update::Result::Written); }

  Update::Result update(const std::string& formula, const UpdateOptions& options = {}) {
    const std::filesystem::path source =
        write("A.cbl", project::programText("A", "IF N > 9 COMPUTE N = " + formula + "."));
    const project::Loaded loaded =
        project::loadOnly({.sources = {source}}, {.otherDialect = true, .idsFrom = folder.path()});
    return updateSuite(loaded, folder.path(), options, 1, {}).result;
  }

  Effect record(Proposal proposal) const {
    proposal.suite = suiteFile();
    proposal.reviewer = "Product owner";
    proposal.reason = "Agreed";
    return applyProposal(proposal, {});
  }

  Effect triple(bool isDryRun = false) const {
    return record({.kind = EntryKind::Amend,
                   .rules = {"R1"},
                   .then = "COMPUTE N = N * 3",
                   .dryRun = isDryRun});
  }

  std::string answerToTen() const {
    return formats::toJsonLine({whatIf(suiteFile(), {{"N", formats::number(10)}}).decided.expect});
  }

  std::vector<EntryState> states() const {
    const project::LoadedSuite stored = project::loadOnlySuite(suiteFile());
    std::vector<EntryState> all;
    for (const EntryStanding& one :
         readHistory(stored.suite, project::loadInventory(stored).value_or(formats::Inventory()),
                     stored.path))
      all.push_back(one.state);
    return all;
  }

  bool verifies() const { return verifySuites({.suites = {suiteFile()}}).holds; }
  std::filesystem::path suiteFile() const { return formats::suitePath(folder.path(), "A"); }
};

TEST_F(Ledgers, AnAmendmentChangesAnswersUntilItIsWithdrawn) {
  EXPECT_THAT(answerToTen(), HasSubstr("20"));
  triple();
  EXPECT_THAT(answerToTen(), HasSubstr("30"));
  record({.kind = EntryKind::Withdraw, .withdraws = 1});
  EXPECT_THAT(answerToTen(), HasSubstr("20"));
  EXPECT_THAT(states(), ElementsAre(EntryState::Withdrawn, EntryState::InForce));
  EXPECT_TRUE(verifies());
}

TEST_F(Ledgers, ADryRunWritesNothing) {
  const std::string before = readFile(suiteFile());
  EXPECT_FALSE(triple(true).fixtures.empty());
  EXPECT_EQ(readFile(suiteFile()), before);
  EXPECT_TRUE(readLedger(ledgerPath(suiteFile())).empty());
}

TEST_F(Ledgers, AnExclusionRetiresEveryFixtureThatFiresItsRule) {
  record({.kind = EntryKind::Exclude, .rules = {"R1"}});
  const formats::Suite suite = formats::readSuite(suiteFile());
  EXPECT_FALSE(suite.excluded.empty());
  ASSERT_FALSE(suite.fixtures.empty());
  for (const formats::Fixture& fixture : suite.fixtures)
    EXPECT_THAT(fixture.fires, ElementsAre("R2"));
}

TEST_F(Ledgers, ALaterNameReplacesAnEarlierOne) {
  record({.kind = EntryKind::Name, .rules = {"R1"}, .name = "Doubling"});
  record({.kind = EntryKind::Name, .rules = {"R1"}, .name = "Surcharge"});
  EXPECT_THAT(states(), ElementsAre(EntryState::Replaced, EntryState::InForce));
}

TEST_F(Ledgers, AChangedRuleNeedsAnUpdateAndLeavesItsApprovalStale) {
  record({.kind = EntryKind::Approve, .rules = {"R1"}});
  EXPECT_EQ(update("N * 2"), Update::Result::UpToDate);
  EXPECT_EQ(update("N * 4", {.check = true}), Update::Result::Parted);
  EXPECT_EQ(update("N * 4"), Update::Result::Refused);
  EXPECT_EQ(update("N * 4", {.update = true}), Update::Result::Written);
  EXPECT_THAT(states(), ElementsAre(EntryState::Stale));
}

TEST_F(Ledgers, AnEditedEntryBreaksTheChain) {
  triple();
  const std::filesystem::path path = ledgerPath(suiteFile());
  std::string text = readFile(path);
  writeFile(path, text.replace(text.find("Agreed"), 6, "Denied"));
  EXPECT_THAT(errorOf([&] { readLedger(path); }), HasSubstr("A.ledger"));
  EXPECT_FALSE(verifies());
}

TEST_F(Ledgers, AKeyThatOlderEvidenceLacksLeavesASignOffInForce) {
  const formats::Suite suite = formats::readSuite(suiteFile());
  const auto digestWith = [&](bool wasRefuted) {
    const formats::Evidence evidence{.kind = formats::EvidenceKind::Mainframe,
                                     .decision = "A",
                                     .target = "a mainframe",
                                     .results = {{.id = "R1",
                                                  .hash = "0",
                                                  .status = formats::Status::Passed,
                                                  .wasRefuted = wasRefuted}}};
    writeEvidence(evidencePath(suiteFile(), evidence.kind), evidence);
    return digestOfEvidence(suite, suiteFile());
  };
  EXPECT_EQ(digestWith(true), digestWith(false));
}

TEST(TriageGate, PassesAGroupOnlyIfItsCategoryDoesAndASignOffFollows) {
  const std::vector<formats::ParallelRun> runs{{.compared = 1, .groups = {{.id = "G1"}}}};
  const auto triage = [](uint32_t number, const char* category) {
    return EntryStanding{
        {.number = number, .kind = EntryKind::Triage, .groups = {"G1"}, .category = category}};
  };
  const EntryStanding signOff{{.number = 2, .kind = EntryKind::SignOff}};
  EXPECT_FALSE(gateOf(runs, {}).isMet());
  EXPECT_FALSE(gateOf(runs, {triage(1, "legacy-wrong")}).isMet());
  EXPECT_FALSE(gateOf(runs, {triage(1, "new-wrong"), signOff}).isMet());
  EXPECT_FALSE(gateOf(runs, {signOff, triage(3, "legacy-wrong")}).isMet());
  EXPECT_TRUE(gateOf(runs, {triage(1, "legacy-wrong"), signOff}).isMet());
}

}  // namespace
}  // namespace cobeq::ledger
