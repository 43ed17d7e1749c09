// `cobeq mutate`.
#include <fmt/core.h>

#include <map>
#include <set>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/mutation_score.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/search/generate.hpp"

namespace cobeq::commands {
namespace {

using search::MutantStatus;

struct Score {
  int64_t caught = 0;
  int64_t equivalent = 0;
  int64_t missed = 0;

  void add(MutantStatus status) {
    ++(status == MutantStatus::Caught       ? caught
       : status == MutantStatus::Equivalent ? equivalent
                                            : missed);
  }
  formats::Object summary() const {
    return {{"mutants", formats::number(caught + equivalent + missed)},
            {"caught", formats::number(caught)},
            {"equivalent", formats::number(equivalent)},
            {"missed", formats::number(missed)}};
  }
  /// The percentage is cut, so that one miss never reads as 100.
  std::string text() const {
    const Decimal percent{caught + missed == 0 ? 0 : 1000 * caught / (caught + missed), 1};
    return fmt::format("{} of {} mutants caught ({}%), and {} more proved equivalent", caught,
                       caught + missed, percent.toString(), equivalent);
  }
};

struct RuleScore {
  Score score;
  formats::List misses;
  formats::List equivalents;
  std::string text;

  void list(const search::Mutant& mutant) {
    const bool isMissed = mutant.status == MutantStatus::Missed;
    formats::Object entry{{"kind", formats::text(mutant.kind)},
                          {"text", formats::text(mutant.text)},
                          {"file", formats::text(mutant.place.file)},
                          {"line", formats::number(mutant.place.line)}};
    if (!isMissed) entry.emplace_back("reason", formats::text(mutant.evidence));
    (isMissed ? misses : equivalents).push_back({std::move(entry)});
    text += fmt::format("    {} {}:{}: {}: {}\n", isMissed ? "missed" : "equivalent",
                        mutant.place.file, mutant.place.line, mutant.kind, mutant.text);
    if (!isMissed) text += fmt::format("      {}\n", mutant.evidence);
  }
};

/// Those that are excluded by name, and those that only fixtures of an excluded class fire.
std::set<std::string> rulesOutOfScope(const project::LoadedSuite& stored,
                                      const ledger::AppliedLedger& decided) {
  std::set<std::string> ids;
  for (const auto& [id, entry] : decided.exclusions) ids.insert(id);
  if (decided.excludedClasses.empty()) return ids;
  const formats::Inventory inventory =
      project::loadInventory(stored).value_or(formats::Inventory());
  for (const formats::InventoryRule& rule : inventory.rules) {
    if (formats::excludedClassOf(rule)) ids.insert(rule.id);
  }
  return ids;
}

formats::Value scoreSuite(const project::LoadedSuite& stored, const MutateOptions& options,
                          const Console& console, Score& total, std::string& text) {
  const ledger::AppliedLedger decided = ledger::applyLedgerOf(stored);
  const project::Loaded& loaded = decided.model();
  // The faults are the model's, so an adopted answer gives way to the one that it replaced.
  formats::Suite modelled = stored.suite;
  for (formats::Fixture& fixture : modelled.fixtures) {
    if (fixture.isAdopted && fixture.legacy) fixture.expect = fixture.legacy->expect;
  }
  const std::set<std::string> outOfScope = rulesOutOfScope(stored, decided);
  formats::MutationScore kept;
  const analysis::Decision& decision = loaded.decision;
  Score score;
  std::map<analysis::RuleId, RuleScore> byRule;
  for (const search::Mutant& mutant : search::mutate(
           {decision, nullptr, loaded.request.wanted, threadCount(options.jobs), console.progress},
           modelled)) {
    const std::string& id = decision.rules[mutant.rule].id;
    if (outOfScope.contains(id)) continue;
    if (mutant.status == MutantStatus::Missed)
      kept.misses.push_back({id, mutant.kind, mutant.text, mutant.place.file, mutant.place.line});
    RuleScore& rule = byRule[mutant.rule];
    for (Score* each : {&total, &score, &rule.score}) each->add(mutant.status);
    if (mutant.status != MutantStatus::Caught) rule.list(mutant);
  }
  kept.counts = {static_cast<uint32_t>(score.caught), static_cast<uint32_t>(score.equivalent),
                 static_cast<uint32_t>(score.missed)};
  formats::writeMutationScore(kept, stored.suite, stored.path);
  formats::List rules;
  for (auto& [id, rule] : byRule) {
    formats::Object summary = rule.score.summary();
    summary.insert(summary.begin(), {"id", formats::text(decision.rules[id].id)});
    summary.emplace_back("misses", formats::Value{std::move(rule.misses)});
    summary.emplace_back("equivalents", formats::Value{std::move(rule.equivalents)});
    rules.push_back({std::move(summary)});
    text += fmt::format("  {}: {} of {}\n{}", decision.rules[id].id, rule.score.caught,
                        rule.score.caught + rule.score.missed, rule.text);
  }
  text += fmt::format("{}: {}\n", stored.suite.decision, score.text());
  if (!outOfScope.empty()) text += "  rules that are out of scope have no mutants\n";
  formats::Object summary = score.summary();
  summary.insert(summary.begin(), {"decision", formats::text(stored.suite.decision)});
  summary.emplace_back("rules", formats::Value{std::move(rules)});
  return {std::move(summary)};
}

}  // namespace

Outcome mutate(const MutateOptions& options, const Console& console) {
  Outcome outcome;
  Score total;
  formats::List decisions;
  size_t fixtures = 0;
  for (const project::LoadedSuite& stored : project::loadSuites(options.suites)) {
    decisions.push_back(scoreSuite(stored, options, console, total, outcome.text));
    fixtures += stored.suite.fixtures.size();
  }
  if (decisions.size() > 1) outcome.text += fmt::format("In all: {}\n", total.text());
  if (fixtures == 0 || 100 * total.caught < options.minimumScore * (total.caught + total.missed))
    outcome.status = ExitStatus::Differs;
  outcome.summary = total.summary();
  outcome.summary.emplace_back("decisions", formats::Value{std::move(decisions)});
  return outcome;
}

}  // namespace cobeq::commands
