#include "cobeq/report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assess/gaps.hpp"
#include "cobeq/base/mapped.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

bool isUnproven(Verdict verdict) { return std::ranges::count(unprovenVerdicts, verdict) > 0; }

RuleGroup groupOfRule(const formats::InventoryRule& rule, const RuleVerdict& result) {
  std::set<std::string> reasons;
  if (isUnproven(result.verdict))
    reasons.insert(result.verdict == Verdict::Excluded ? result.reason : result.gist);
  for (const Gap& gap : result.gaps) reasons.insert(gap.gist);
  RuleGroup group{.traits = traitsOf(rule, result),
                  .venue = result.venue,
                  .hasAmendedFixtures = result.amendedFixtures != 0,
                  .lacksFixture = result.verdict == Verdict::Untested &&
                                  rule.status == formats::RuleStatus::Unreached,
                  .reasons = {reasons.begin(), reasons.end()}};
  // What stops a single call is not known to be what stops a sequence.
  if (!group.lacksFixture || rule.reason.callsTried != 0) return group;
  group.stop = rule.reason.stop.what;
  group.placeOfStop = rule.reason.stop.place;
  group.copybooks = rule.reason.stop.copybooks;
  return group;
}

project::RuleResult resultOfVerdict(const formats::InventoryRule& rule, const RuleVerdict& result) {
  using enum project::RuleResult;
  switch (result.verdict) {
    case Verdict::Excluded:
      return Excluded;
    case Verdict::Unreachable:
      return result.needsValidData ? UnreachableForValidData : Unreachable;
    case Verdict::Different:
      return Different;
    case Verdict::Changed:
      return Changed;
    case Verdict::Unobserved:
      return Unobserved;
    case Verdict::Unconfirmed:
      return Unconfirmed;
    case Verdict::Equal:
      return Equal;
    case Verdict::Untested:
      break;
  }
  return rule.status == formats::RuleStatus::Covered ? Covered : Unreached;
}

/// The rule that has a business name, or else the shortest condition.
std::vector<Text> examplesOfGroups(const Chapter& chapter, const Summary& summary) {
  const std::vector<formats::InventoryRule>& rules = chapter.dossier.inventory.rules;
  const auto lengthOf = [&](size_t at) {
    if (!chapter.assessment.rules[at].name.empty()) return size_t{0};
    return rules[at].when.empty() ? SIZE_MAX : join(rules[at].when, " ").size();
  };
  std::map<uint32_t, size_t> best;
  for (size_t at = 0; at < summary.groupOfRule.size(); ++at) {
    size_t& rule = best.emplace(summary.groupOfRule[at], at).first->second;
    if (lengthOf(at) < lengthOf(rule)) rule = at;
  }
  return mapped(best, [&](const auto& one) {
    return summary.groups[one.first].reasons.empty() ? Text()
                                                     : chapter.ruleInWords(rules[one.second].id);
  });
}

void summariseRules(const Chapter& chapter, Summary& summary) {
  const Dossier& dossier = chapter.dossier;
  summary.rules = project::rulesOfSuite(dossier.suite, dossier.inventory, dossier.suiteFile);
  std::map<RuleGroup, uint32_t> places;
  for (size_t at = 0; at < chapter.assessment.rules.size(); ++at) {
    const formats::InventoryRule& rule = dossier.inventory.rules[at];
    const RuleVerdict& result = chapter.assessment.rules[at];
    summary.rules.rules[at].result = resultOfVerdict(rule, result);
    const auto [place, isNew] = places.emplace(groupOfRule(rule, result), places.size());
    if (isNew) summary.groups.push_back(place->first);
    summary.groupOfRule.push_back(place->second);
  }
  summary.exampleOfGroup = examplesOfGroups(chapter, summary);
}

void summariseSignOff(const ledger::History& history, Summary& summary) {
  if (const auto* entry = inForce(history, ledger::EntryKind::SignOff)) {
    summary.signOff =
        fmt::format("{}, {}: {}", entry->reviewer, entry->date(), asSentence(entry->reason));
    return;
  }
  summary.hasStaleSignOff = std::ranges::any_of(history, [](const ledger::EntryStanding& one) {
    return one.entry.kind == ledger::EntryKind::SignOff && one.state == ledger::EntryState::Stale;
  });
}

FirstRows firstRowsOf(Table table) {
  FirstRows first{.count = table.rows.size()};
  table.rows.resize(std::min(first.count, mostBeforeAppendix));
  for (Row& row : table.rows) first.rows.push_back(std::move(row.cells));
  return first;
}

bool hasFailed(const Assessment& one) {
  return gateOf(one.dossier.parallelRuns, one.dossier.history).blockingGroups > 0 ||
         std::ranges::any_of(one.dossier.parallelRuns, &formats::ParallelRun::isUnfinished) ||
         !one.causes.empty() || !one.confirmation.failures.empty() ||
         !one.mainframe.failures.empty() || !one.editedFixtures.empty() ||
         one.dossier.hasEditedInventory;
}

}  // namespace

Summary summarise(const Assessment& assessment) {
  const Chapter chapter(assessment, 1);
  const Dossier& dossier = assessment.dossier;
  Summary summary{.decision = dossier.suite.decision,
                  .program = std::filesystem::path(dossier.suite.source).filename().string(),
                  .part = partInWords(dossier.suite.origin),
                  .target = dossier.run ? dossier.run->target : "",
                  .build = dossier.run ? dossier.run->build : "",
                  .hasFailed = hasFailed(assessment),
                  .grounds = groundsOf(assessment),
                  .traffic = trafficOf(dossier),
                  .freshInputs = freshInputsOf(dossier),
                  .boundaries = assessment.totals.boundaries,
                  .boundariesExercised = assessment.totals.boundariesExercised,
                  .boundariesPassed = assessment.totals.boundariesPassed,
                  .fixtures = assessment.totals.fixtures,
                  .changes = firstRowsOf(changesOf(chapter, true)),
                  .causes = firstRowsOf(causesOf(chapter, true)),
                  .largest = largestOf(chapter),
                  .largestOrdinary = largestOfFixtures(chapter, formats::FixtureClass::Ordinary),
                  .limits = assessment.limits,
                  .warnings = warningsOf(assessment),
                  .normalisations = dossier.suite.normalisations.size(),
                  .assumptions = dossier.inventory.assumptions.size(),
                  .stubs = stubsOf(dossier.suite).size()};
  if (dossier.mutation) {
    summary.hasMutationScore = true;
    summary.mutantsCaught = dossier.mutation->counts.caught;
    summary.mutantsMissed = dossier.mutation->counts.missed;
  }
  for (Limit& limit : summary.limits) limit.sentence = chapter.withRulesInWords(limit.sentence);
  for (std::string& warning : summary.warnings) warning = chapter.withRulesInWords(warning);
  summariseSignOff(dossier.history, summary);
  summariseRules(chapter, summary);
  return summary;
}

}  // namespace cobeq::report
