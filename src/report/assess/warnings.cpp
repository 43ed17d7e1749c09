// What weakens a decision's verdicts, so that no reader has to find it in a table.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/report/render.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

void warnOfEvidence(std::vector<std::string>& warnings, std::string_view who,
                    const std::optional<formats::Evidence>& evidence, const Check& check) {
  if (!evidence) return;
  if (evidence->isEdited) {
    warnings.push_back(
        fmt::format("The file with the results of {} was edited, so none of them counts.", who));
  } else if (!evidence->partial.empty()) {
    warnings.push_back(fmt::format("The run of {} was partial ({}).", who, evidence->partial));
  }
  if (evidence->kind != formats::EvidenceKind::Run && !check.failures.empty()) {
    warnings.push_back(fmt::format("The expected answer of {} is not what {} gave.",
                                   counted(check.failures.size(), "fixture"), who));
  }
}

/// Verdicts rest on fixtures alone, so a rule can be equal though production's records differ.
void warnOfTraffic(std::vector<std::string>& warnings, const Dossier& dossier) {
  size_t groups = 0;
  std::vector<std::string> rules;
  for (const formats::ParallelRun& run : dossier.parallelRuns) {
    for (const formats::DifferenceGroup& group : run.groups) {
      if (standingOf(group, dossier.history).passes()) continue;
      ++groups;
      if (!group.rule.empty() && std::ranges::count(rules, group.rule) == 0)
        rules.push_back(group.rule);
    }
  }
  if (groups == 0) return;
  warnings.push_back(fmt::format(
      "The parallel run has {} of differences not yet accepted{}. Verdicts do not count those.",
      counted(groups, "group"), rules.empty() ? "" : ", on " + fewOf(rules)));
}

void warnOfLedger(std::vector<std::string>& warnings, const ledger::History& history) {
  for (const ledger::EntryStanding& standing : history) {
    const bool isStale =
        standing.state == ledger::EntryState::Stale ||
        (standing.state == ledger::EntryState::InForce && !standing.staleRules.empty());
    // A sign-off that the evidence has outgrown is told where sign-offs are.
    if (isStale ? standing.entry.kind == ledger::EntryKind::SignOff
                : standing.state != ledger::EntryState::Pending) {
      continue;
    }
    warnings.push_back(fmt::format("Entry {} of the ledger ({}) is {}: {}.", standing.entry.number,
                                   summaryOf(standing.entry), isStale ? "stale" : "pending",
                                   standing.why));
  }
}

}  // namespace

std::vector<std::string> warningsOf(const Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  std::vector<std::string> warnings;
  if (!dossier.source.appeared.empty()) {
    warnings.push_back(
        fmt::format("No evidence counts: the program changed after the suite was generated, since "
                    "it now takes in another file: {}.",
                    fewOf(fileNamesOf(dossier.source.appeared))));
  } else if (!dossier.source.changed.empty()) {
    warnings.push_back(fmt::format("No evidence counts: {} changed after the suite was generated.",
                                   fewOf(fileNamesOf(dossier.source.changed))));
  } else if (dossier.hasOtherNormalisations) {
    warnings.emplace_back(
        "No run counts: the configuration has other normalisations or paths than the suite.");
  } else if (const Standing& run = assessment.run.standing; dossier.run && run.withoutResult != 0) {
    warnings.push_back(fmt::format("The new system has no current result for {} of {}.",
                                   run.withoutResult, counted(run.fixtures(), "fixture")));
  }
  if (dossier.hasEditedInventory) {
    warnings.emplace_back(
        "The inventory of rules was edited by hand, so none of its claims counts.");
  }
  for (const auto& [rule, needsValidData] : assessment.refutedProofs) {
    warnings.push_back(fmt::format("{} was ruled out{}, but it has been seen to apply.", rule,
                                   needsValidData ? " for valid data" : ""));
  }
  if (formats::isFirstLook(dossier.inventory)) warnings.emplace_back(firstLookInWords);
  if (formats::isOfEarlierModel(dossier.suite)) {
    warnings.emplace_back(
        "An earlier cobeq generated these tests. Some expected values and proofs have been "
        "corrected since, so they should be generated again.");
  }
  if (!assessment.editedFixtures.empty()) {
    warnings.push_back(fmt::format("A fixture that was edited by hand cannot pass: {}.",
                                   fewOf(assessment.editedFixtures)));
  }
  if (!dossier.source.missing.empty()) {
    warnings.push_back(fmt::format("Source that is not at hand was not checked for changes: {}.",
                                   fewOf(fileNamesOf(dossier.source.missing))));
  }
  warnOfEvidence(warnings, "the new system", dossier.run, assessment.run);
  warnOfEvidence(warnings, "the legacy program", dossier.confirmation, assessment.confirmation);
  warnOfEvidence(warnings, "the mainframe", dossier.mainframe, assessment.mainframe);
  if (dossier.fuzzRun && dossier.run && !dossier.fuzzRun->isStale &&
      dossier.fuzzRun->build != dossier.run->build) {
    warnings.emplace_back(
        "The fresh inputs and the fixtures were not compared with the same named build.");
  }
  warnOfTraffic(warnings, dossier);
  warnOfLedger(warnings, dossier.history);
  for (const std::string& tolerance : warningsOfTolerances(dossier.suite)) {
    warnings.push_back(asSentence(tolerance));
  }
  return warnings;
}

}  // namespace cobeq::report
