#include "cobeq/report/gates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::report {
namespace {

Decimal percentOfGate(std::string_view option, std::string_view typed) {
  const auto percent =
      Decimal::parse(typed.substr(0, typed.size() - (typed.ends_with('%') ? 1 : 0)));
  if (!percent || *percent < Decimal{0} || *percent > Decimal{100}) {
    throw InputError({}, fmt::format("{} cannot be `{}`", option, typed),
                     "use a percentage from 0 to 100, such as 95 or 99.5");
  }
  // Other tools take 0.95 for 95%, and here it would let nearly anything pass.
  if (*percent > Decimal{0} && *percent <= Decimal{1} && !typed.ends_with('%')) {
    throw InputError(
        {}, fmt::format("{} takes a percentage, and `{}` looks like a fraction", option, typed),
        fmt::format("write {}, or {}% if that is meant",
                    (*percent * Decimal{100}).trimmed().toString(), typed));
  }
  return percent->trimmed();
}

bool isOutOfScope(const RuleVerdict& rule) {
  return rule.verdict == Verdict::Excluded || rule.verdict == Verdict::Unreachable;
}

void countInGate(CoverageGate& gate, const std::string& name, const std::string& fault) {
  ++gate.inScope;
  if (fault.empty()) {
    ++gate.passed;
  } else {
    gate.missing.push_back(fmt::format("{}: {}", name, fault));
  }
}

struct ClassedResult {
  formats::FixtureClass fixtureClass = formats::FixtureClass::Ordinary;
  bool hasPassed = false;
};
using ClassedResults = std::map<std::string_view, ClassedResult>;

/// Empty for a suite without classes.
ClassedResults classedResultsOf(const Assessment& assessment) {
  const formats::Suite& suite = assessment.dossier.suite;
  ClassedResults results;
  for (size_t at = 0; formats::hasClasses(suite) && at < suite.fixtures.size(); ++at) {
    results[suite.fixtures[at].id] = {suite.fixtures[at].fixtureClass,
                                      assessment.run.statuses[at] == formats::Status::Passed};
  }
  return results;
}

/// Counts one rule or boundary, which has these fixtures.
void countByClass(std::span<const std::string> fixtures, const ClassedResults& results,
                  CoverageGate& gate) {
  std::map<formats::FixtureClass, bool> holds;
  for (const std::string& id : fixtures) {
    const auto found = results.find(id);
    if (found == results.end()) continue;
    bool& all = holds.emplace(found->second.fixtureClass, true).first->second;
    all = all && found->second.hasPassed;
  }
  for (const auto& [one, hasPassed] : holds) {
    ++gate.classes[one].inScope;
    gate.classes[one].passed += hasPassed ? 1 : 0;
  }
}

void countRules(const Assessment& assessment, CoverageGate& gate) {
  const ClassedResults results = classedResultsOf(assessment);
  const formats::Inventory& inventory = assessment.dossier.inventory;
  for (size_t at = 0; at < inventory.rules.size(); ++at) {
    const RuleVerdict& rule = assessment.rules[at];
    gate.forValidData += rule.needsValidData ? 1 : 0;
    gate.ofExcludedClasses += formats::excludedClassOf(inventory.rules[at]) ? 1 : 0;
    if (isOutOfScope(rule)) continue;
    countByClass(rule.fixtures, results, gate);
    const bool falls = rule.verdict == Verdict::Different || rule.verdict == Verdict::Untested;
    countInGate(gate, inventory.decision + " " + inventory.rules[at].id,
                falls ? std::string(nameOf(rule.verdict)) + ", " + rule.reason : "");
  }
}

bool isOfExcludedClass(const formats::BoundarySide& side) {
  return formats::excludedClassOf(side.reason).has_value();
}

/// Empty if the target passed a fixture for each side that can be reached, and is in scope.
std::string faultOfBoundary(const formats::Boundary& boundary,
                            const std::set<std::string_view>& passed) {
  for (const formats::BoundarySide& side : boundary.sides) {
    if (side.status == formats::SideStatus::Unreached && !isOfExcludedClass(side))
      return fmt::format("no fixture has its side `{}`", side.name);
    if (side.status == formats::SideStatus::Exercised && !passed.contains(side.fixture))
      return fmt::format("the target has not passed {}", side.fixture);
  }
  return {};
}

void countBoundaries(const Assessment& assessment, const formats::Evidence& evidence,
                     CoverageGate& gate) {
  const formats::Inventory& inventory = assessment.dossier.inventory;
  std::set<std::string_view> excluded;
  for (size_t at = 0; at < inventory.rules.size(); ++at) {
    // Where only a class is out of scope, the other sides of the rule's boundaries still bind.
    if (assessment.rules[at].verdict == Verdict::Excluded &&
        !formats::excludedClassOf(inventory.rules[at]))
      excluded.insert(inventory.rules[at].id);
  }
  std::set<std::string_view> passed;
  for (const formats::FixtureResult& result : evidence.results) {
    if (result.status == formats::Status::Passed) passed.insert(result.id);
  }
  const auto isLeftOut = [](const formats::BoundarySide& side) {
    return side.status == formats::SideStatus::Unreachable || isOfExcludedClass(side);
  };
  const ClassedResults results = classedResultsOf(assessment);
  for (const formats::Boundary& boundary : inventory.boundaries) {
    if (excluded.contains(boundary.rule)) continue;
    gate.forValidData +=
        std::ranges::count(boundary.sides, true, &formats::BoundarySide::needsValidData);
    gate.ofExcludedClasses += std::ranges::count_if(boundary.sides, isOfExcludedClass);
    if (std::ranges::all_of(boundary.sides, isLeftOut) && assessment.dossier.source.changed.empty())
      continue;
    countByClass(mapped(boundary.sides, &formats::BoundarySide::fixture), results, gate);
    countInGate(gate, fmt::format("{} {} ({})", inventory.decision, boundary.id, boundary.text),
                assessment.dossier.source.changed.empty()
                    ? faultOfBoundary(boundary, passed)
                    : "the source has changed since the suite was made");
  }
}

SuiteCoverage coverageOfSuite(const Assessment& assessment) {
  const Totals& totals = assessment.totals;
  SuiteCoverage coverage{.rules = totals.rules,
                         .unreachable = totals.count(Verdict::Unreachable),
                         .forValidData = totals.forValidData,
                         .excluded = totals.count(Verdict::Excluded)};
  std::set<std::string_view> present;
  for (const formats::Fixture& fixture : assessment.dossier.suite.fixtures)
    present.insert(fixture.id);
  const auto isPresent = [&](const std::string& id) { return present.contains(id); };
  for (size_t at = 0; at < totals.rules; ++at) {
    const RuleVerdict& rule = assessment.rules[at];
    if (assessment.dossier.inventory.rules[at].status == formats::RuleStatus::Covered &&
        !isOutOfScope(rule) && std::ranges::any_of(rule.fixtures, isPresent))
      ++coverage.covered;
  }
  return coverage;
}

}  // namespace

bool CoverageGate::isMet() const {
  return Decimal{static_cast<int64_t>(100 * passed)} >=
         leastPercent * Decimal{static_cast<int64_t>(inScope)};
}

std::string CoverageGate::summary() const {
  // Cut and not rounded, so that one miss never reads as 100.
  const Decimal percent{static_cast<int64_t>(inScope == 0 ? 10000 : 10000 * passed / inScope), 2};
  std::string text = fmt::format("{}: {} of {} ({}%), which {} the gate of {}%", name(), passed,
                                 inScope, percent.trimmed().toString(),
                                 isMet() ? "meets" : "is below", leastPercent.toString());
  const char* noun = isOfRules ? "rule" : "side";
  if (forValidData != 0)
    text += fmt::format("; it leaves out {} as unreachable for valid data",
                        counted(forValidData, noun));
  if (ofExcludedClasses != 0)
    text += fmt::format("; it leaves out {} that only an excluded class showed",
                        counted(ofExcludedClasses, noun));
  return text;
}

std::string CoverageGate::summaryByClass() const {
  std::vector<std::string> parts;
  for (const formats::FixtureClass one : formats::fixtureClasses) {
    if (classes[one].inScope != 0)
      parts.push_back(fmt::format("{} of {} on {} fixtures", classes[one].passed,
                                  classes[one].inScope, nameOf(one)));
  }
  return join(parts, ", ");
}

void SuiteCoverage::add(const SuiteCoverage& other) {
  rules += other.rules;
  covered += other.covered;
  unreachable += other.unreachable;
  forValidData += other.forValidData;
  excluded += other.excluded;
}

std::string SuiteCoverage::summary() const {
  std::string text = fmt::format("the fixtures cover {} of {}", covered, counted(rules, "rule"));
  if (unreached() != 0) text += fmt::format("; {} unreached, and so not tested", unreached());
  if (unreachable != 0) text += "; " + unreachableInWords(unreachable, forValidData);
  if (excluded != 0) text += fmt::format("; {} excluded", excluded);
  return text;
}

std::vector<CoverageGate> gatesOf(std::string_view leastOfRules, std::string_view leastOfBoundaries,
                                  std::span<const project::SuiteRun> runs) {
  std::vector<CoverageGate> gates;
  if (!leastOfRules.empty())
    gates.push_back({true, percentOfGate("--min-rule-coverage", leastOfRules)});
  if (!leastOfBoundaries.empty())
    gates.push_back({false, percentOfGate("--min-boundary-coverage", leastOfBoundaries)});
  if (gates.empty()) return gates;
  for (const project::SuiteRun& run : runs) {
    if (run.inventory && formats::isFirstLook(*run.inventory)) {
      throw InputError({run.whole.path.string()},
                       "a gate needs a full suite, since a first look does not list all boundaries",
                       "generate it again with an effort of 1 or more");
    }
    if (run.inventory && !ledger::hasEditedInventory(run.whole)) continue;
    throw InputError({run.whole.path.string()},
                     fmt::format("a gate needs the suite's inventory, rules/{}.rules.json{}",
                                 formats::nameOfSuiteFile(run.whole.path),
                                 run.inventory ? ", and that was edited by hand" : ""),
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  return gates;
}

std::optional<SuiteCoverage> countCoverage(project::SuiteRun& run, std::span<CoverageGate> gates) {
  if (!run.inventory || ledger::hasEditedInventory(run.whole)) return std::nullopt;
  const ledger::Ledger ledger = ledger::readLedger(ledger::ledgerPath(run.whole.path));
  ledger::History history = ledger::historyOf(ledger, run.whole.suite, *run.inventory);
  Assessment assessment = assess({.suite = std::move(run.whole.suite),
                                  .inventory = *run.inventory,
                                  .run = run.evidence,
                                  .source = run.source,
                                  .history = std::move(history)});
  for (CoverageGate& gate : gates) {
    if (gate.isOfRules) {
      countRules(assessment, gate);
    } else {
      countBoundaries(assessment, run.evidence, gate);
    }
  }
  const SuiteCoverage coverage = coverageOfSuite(assessment);
  run.whole.suite = std::move(assessment.dossier.suite);
  return coverage;
}

}  // namespace cobeq::report
