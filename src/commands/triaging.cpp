#include "triaging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/commands/report.hpp"
#include "cobeq/report/parallel_run.hpp"
#include "parallel_run.hpp"

namespace cobeq::commands {
namespace {

void addGroupsNamed(const std::string& name, const std::vector<suite::ParallelRun>& runs,
                    suite::LedgerEntry& entry) {
  bool isFound = false;
  for (const suite::ParallelRun& run : runs) {
    for (const suite::DifferenceGroup& group : run.groups) {
      if (run.isStale || group.kind == suite::GroupKind::Decided ||
          (upperCase(group.id) != upperCase(name) && group.rule != upperCase(name)))
        continue;
      isFound = true;
      if (std::ranges::count(entry.groups, group.id) > 0) continue;
      entry.groups.push_back(group.id);
      entry.notes.push_back(
          fmt::format("{} of {}: {}", group.id, run.label, report::describe(group)));
    }
  }
  if (isFound) return;
  throw InputError({}, fmt::format("no current run has a group {} to triage", name),
                   "`cobeq triage SUITE` lists them; a group's id changes with its differences");
}

}  // namespace

void addTriage(const Proposal& proposal, const suite::Suite& suite,
               const std::filesystem::path& suiteFile, suite::LedgerEntry& entry) {
  const std::vector<std::string> names = splitNames(proposal.groups);
  if (names.empty() && proposal.category.empty() && !entry.owner.empty()) return;
  if (names.empty() || suite::categoryNamed(proposal.category) == nullptr) {
    std::vector<std::string> known;
    known.reserve(suite::categories.size());
    for (const suite::Category& one : suite::categories) known.emplace_back(one.name);
    throw InputError({}, "triage needs a group and its category, or an owner",
                     "give the group's id, and --as with one of " + join(known, ", "));
  }
  entry.category = proposal.category;
  const std::vector<suite::ParallelRun> runs = readParallelRuns(suite, suiteFile);
  for (const std::string& name : names) addGroupsNamed(name, runs, entry);
}

void noteTraffic(suite::Ledger ledger, const Skeleton& present,
                 const std::filesystem::path& suiteFile, suite::LedgerEntry& entry,
                 std::vector<std::string>& warnings) {
  const std::vector<suite::ParallelRun> runs = readParallelRuns(present.suite, suiteFile);
  if (runs.empty()) return;
  for (const suite::ParallelRun& run : runs)
    entry.notes.push_back(fmt::format("{}: {}", run.label, report::headline(run)));
  ledger.push_back(entry);
  suite::Suite signedOff;
  signedOff.ledger.entries = entry.number;
  const suite::TriageGate gate =
      gateOf(runs, historyOf(ledger, signedOff, present.inventory, entry.evidence));
  if (gate.isMet()) return;
  entry.notes.push_back("the gate of the parallel run is not met: " + join(gate.obstacles, "; "));
  warnings.push_back(entry.notes.back());
}

Outcome triage(const Proposal& proposal, const Console& console) {
  if (!proposal.groups.empty() || !proposal.category.empty() || !proposal.owner.empty() ||
      !proposal.reviewer.empty() || !proposal.reason.empty())
    return decide(proposal, console);
  const report::Dossier dossier = assessSuite(loadOnlySuite(proposal.suite), console).dossier;
  const bool isMet = gateOf(dossier.parallelRuns, dossier.history).isMet();
  return {isMet ? ExitStatus::Holds : ExitStatus::Differs,
          summaryOfTriage(dossier.parallelRuns, dossier.history),
          report::triageAsPlainText(dossier.parallelRuns, dossier.history)};
}

}  // namespace cobeq::commands
