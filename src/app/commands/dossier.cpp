#include "cobeq/app/commands/dossier.hpp"

#include <fmt/core.h>

#include <set>

#include "cobeq/app/commands/hand_edits.hpp"
#include "cobeq/app/commands/removals.hpp"
#include "cobeq/app/commands/source_lines.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/report/parallel_run.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::commands {
namespace {

std::optional<formats::Evidence> loadEvidence(const LoadedSuite& loaded,
                                              formats::EvidenceKind kind) {
  const std::filesystem::path path = evidencePath(loaded.path, kind);
  std::optional<formats::Evidence> evidence = formats::readEvidence(path);
  if (evidence && evidence->kind != kind) {
    throw InputError({path.string()}, "this file holds the results of another command",
                     "delete it, and repeat `cobeq confirm` and `cobeq run`");
  }
  return evidence;
}

/// The evidence that was signed for is still there, but no longer counts.
void outdateSignOffs(formats::History& history) {
  for (formats::EntryStanding& one : history) {
    if (one.entry.kind != formats::EntryKind::SignOff || one.state != formats::EntryState::InForce)
      continue;
    one.state = formats::EntryState::Stale;
    one.why = "the source or the configuration has changed since";
  }
}

report::Dossier loadDossier(LoadedSuite loaded, const Console& console) {
  std::optional<formats::Inventory> inventory = loadInventory(loaded);
  if (!inventory) {
    throw InputError({loaded.path.string()},
                     fmt::format("the suite's inventory, rules/{}.rules.json, is missing",
                                 formats::nameOfSuiteFile(loaded.path)),
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  report::Dossier dossier;
  dossier.inventory = std::move(*inventory);
  dossier.confirmation = loadEvidence(loaded, formats::EvidenceKind::Confirm);
  dossier.run = loadEvidence(loaded, formats::EvidenceKind::Run);
  dossier.source = sourceStateOf(loaded);
  dossier.hasEditedInventory = hasEditedInventory(loaded);
  console.diagnoseAll(changesOfSource(loaded, dossier.source, Severity::Warning));
  recoverRemovals(loaded, dossier.inventory);
  if (const auto change = formats::checkTerms(loaded.suite, loaded.path)) {
    console.diagnose(*change);
    dossier.hasOtherTerms = true;
  }
  dossier.mainframe = loadEvidence(loaded, formats::EvidenceKind::Mainframe);
  HandEdits edits = handEditsOf(loaded.suite, &dossier.inventory);
  console.diagnoseAll(edits.diagnostics(loaded.path));
  dossier.editedFixtures = std::move(edits.changed);
  dossier.areSealsChecked = true;
  dossier.history = readHistory(loaded.suite, dossier.inventory, loaded.path);
  if (dossier.source.changed.empty() && !dossier.hasOtherTerms) {
    dossier.mutation = readMutationScore(loaded.suite, loaded.path);
  } else {
    outdateSignOffs(dossier.history);
  }
  dossier.parallelRuns = readParallelRuns(loaded.suite, loaded.path);
  for (formats::ParallelRun& run : dossier.parallelRuns)
    run.isStale = run.isStale || !dossier.source.changed.empty() || dossier.hasOtherTerms;
  SourceLines lines(loaded);
  std::set<std::string_view> seen;
  for (const formats::InventoryRule& rule : dossier.inventory.rules) {
    if (seen.insert(rule.file).second && !lines.linesOf(rule.file).empty())
      dossier.texts.push_back({rule.file, lines.linesOf(rule.file)});
  }
  dossier.suite = std::move(loaded.suite);
  return dossier;
}

/// What a tally of passed fixtures does not tell.
void noteGaps(const LoadedSuite& stored, formats::LedgerEntry& entry,
              std::vector<std::string>& warnings) {
  const report::Assessment assessment = assessSuite(stored, {});
  const report::Totals& totals = assessment.totals;
  for (const report::Limit& limit : assessment.limits) entry.notes.push_back(limit.sentence);
  if (totals.unproven() == 0 && totals.equalWithGaps == 0) return;
  entry.notes.push_back(headline(totals));
  if (totals.equalWithGaps != 0)
    entry.notes.back() += fmt::format("; of the equal ones, {} with a gap", totals.equalWithGaps);
  if (totals.equalWithGaps != 0 || totals.count(report::Verdict::Untested) != 0)
    warnings.push_back("the tests leave something open: " + entry.notes.back());
}

}  // namespace

report::Assessment assessSuite(LoadedSuite loaded, const Console& console) {
  return report::assess(loadDossier(std::move(loaded), console));
}

Assessor assessor() {
  return {noteGaps, [](const formats::DifferenceGroup& group) { return report::describe(group); },
          [](const formats::ParallelRun& run) { return report::headline(run); }};
}

}  // namespace cobeq::commands
