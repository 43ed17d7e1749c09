#include "record/parallel_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::ledger {
namespace {

void addGroupsNamed(const std::string& name, const std::vector<formats::ParallelRun>& runs,
                    const Assessor& assessor, Entry& entry) {
  bool isFound = false;
  for (const formats::ParallelRun& run : runs) {
    for (const formats::DifferenceGroup& group : run.groups) {
      if (run.isStale || group.kind == formats::GroupKind::Decided ||
          (upperCase(group.id) != upperCase(name) && group.rule != upperCase(name)))
        continue;
      isFound = true;
      if (std::ranges::count(entry.groups, group.id) > 0) continue;
      entry.groups.push_back(group.id);
      entry.notes.push_back(
          fmt::format("{} of {}: {}", group.id, run.label, assessor.describeGroup(group)));
    }
  }
  if (isFound) return;
  throw InputError({}, fmt::format("no current run has a group {} to triage", name),
                   "`cobeq triage SUITE` lists them; a group's id changes with its differences");
}

}  // namespace

void addTriage(const Proposal& proposal, const formats::Suite& suite,
               const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry) {
  const std::vector<std::string> names = splitNames(proposal.groups);
  if (names.empty() && proposal.category.empty() && !entry.owner.empty()) return;
  if (names.empty() || categoryNamed(proposal.category) == nullptr) {
    std::vector<std::string> known;
    known.reserve(categories.size());
    for (const Category& one : categories) known.emplace_back(one.name);
    throw InputError({}, "triage needs a group and its category, or an owner",
                     "give the group's id, and --as with one of " + join(known, ", "));
  }
  entry.category = proposal.category;
  const std::vector<formats::ParallelRun> runs = readParallelRuns(suite, suiteFile);
  for (const std::string& name : names) addGroupsNamed(name, runs, assessor, entry);
}

void noteTraffic(Ledger ledger, const project::Skeleton& present,
                 const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry,
                 std::vector<std::string>& warnings) {
  const std::vector<formats::ParallelRun> runs = readParallelRuns(present.suite, suiteFile);
  if (runs.empty()) return;
  for (const formats::ParallelRun& run : runs)
    entry.notes.push_back(fmt::format("{}: {}", run.label, assessor.describeRun(run)));
  ledger.push_back(entry);
  formats::Suite signedOff;
  signedOff.ledger.entries = entry.number;
  const TriageGate gate =
      gateOf(runs, historyOf(ledger, signedOff, present.inventory, entry.evidence));
  if (gate.isMet()) return;
  entry.notes.push_back("the gate of the parallel run is not met: " + join(gate.obstacles, "; "));
  warnings.push_back(entry.notes.back());
}

}  // namespace cobeq::ledger
