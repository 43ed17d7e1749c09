#include "assess/classes.hpp"

#include <algorithm>
#include <map>

namespace cobeq::report {
namespace {

using formats::FixtureClass;

/// The fixtures of an exclusion say who decided it, where the ledger is not at hand.
std::map<FixtureClass, ExcludedClass> signedExclusionsOf(const Dossier& dossier) {
  std::map<FixtureClass, ExcludedClass> all;
  for (const auto& standing : dossier.history) {
    const ledger::Entry& entry = standing.entry;
    if (standing.state != ledger::EntryState::InForce) continue;
    for (const FixtureClass one : entry.classes)
      all.emplace(one, ExcludedClass{one, {entry.reviewer, entry.date(), entry.reason}});
  }
  for (const formats::RetiredFixture& retired : dossier.suite.excluded) {
    const FixtureClass one = retired.fixture.fixtureClass;
    if (dossier.history.empty() && isExcludedByClass(retired) &&
        isDulyRetired(dossier.suite, retired))
      all.emplace(one, ExcludedClass{one, {retired.reviewer, retired.date, retired.reason}});
  }
  return all;
}

/// An inventory lists first the fixture that shows a rule. One that was written by hand may list
/// none, and then the mildest that fires the rule stands in.
void classifyRules(Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  const auto fixtures = formats::indexById(dossier.suite.fixtures);
  std::map<std::string_view, FixtureClass> mildestFiring;
  for (const formats::Fixture& fixture : dossier.suite.fixtures) {
    const auto note = [&](const std::string& rule) {
      FixtureClass& mildest = mildestFiring.emplace(rule, fixture.fixtureClass).first->second;
      mildest = std::min(mildest, fixture.fixtureClass);
    };
    note(fixture.rule);
    std::ranges::for_each(fixture.fires, note);
  }
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    const formats::InventoryRule& rule = dossier.inventory.rules[at];
    std::optional<FixtureClass>& own = assessment.rules[at].fixtureClass;
    own = formats::excludedClassOf(rule.reason);
    if (own || rule.status != formats::RuleStatus::Covered) continue;
    if (!rule.fixtures.empty() && fixtures.contains(rule.fixtures.front())) {
      own = fixtures.at(rule.fixtures.front())->fixtureClass;
    } else if (mildestFiring.contains(rule.id)) {
      own = mildestFiring.at(rule.id);
    }
  }
}

}  // namespace

std::string_view nameOfClass(const RuleVerdict& result) {
  return result.fixtureClass ? formats::nameOf(*result.fixtureClass) : "";
}

void FixtureTotals::add(const FixtureTotals& other) {
  for (const FixtureClass one : formats::fixtureClasses) {
    classes[one].fixtures += other.classes[one].fixtures;
    classes[one].passed += other.classes[one].passed;
    classes[one].failed += other.classes[one].failed;
    classes[one].excluded += other.classes[one].excluded;
  }
  unclassified += other.unclassified;
  tables.add(other.tables);
  pairs.add(other.pairs);
}

std::vector<ExcludedClass> excludedClassesOf(const Dossier& dossier) {
  std::vector<ExcludedClass> all;
  for (auto& [one, excluded] : signedExclusionsOf(dossier)) {
    for (const formats::InventoryRule& rule : dossier.inventory.rules) {
      if (formats::excludedClassOf(rule.reason) == one) excluded.rules.push_back(rule.id);
    }
    for (const formats::Boundary& boundary : dossier.inventory.boundaries) {
      for (const formats::BoundarySide& side : boundary.sides) {
        if (formats::excludedClassOf(side.reason) == one)
          excluded.sides.push_back(sideId(boundary, side));
      }
    }
    all.push_back(std::move(excluded));
  }
  return all;
}

void countClasses(Assessment& assessment) {
  const formats::Suite& suite = assessment.dossier.suite;
  FixtureTotals& totals = assessment.totals.fixtures;
  totals.tables = totalsOfTables(suite, assessment.dossier.inventory.tables);
  totals.pairs = totalsOfPairs(assessment.dossier.inventory);
  for (const formats::RetiredFixture& retired : suite.excluded) {
    if (isExcludedByClass(retired)) ++totals.classes[retired.fixture.fixtureClass].excluded;
  }
  if (!formats::hasClasses(suite)) {
    totals.unclassified = suite.fixtures.size();
    return;
  }
  for (size_t at = 0; at < suite.fixtures.size(); ++at) {
    ClassTotals& own = totals.classes[suite.fixtures[at].fixtureClass];
    ++own.fixtures;
    own.passed += assessment.run.statuses[at] == formats::Status::Passed ? 1 : 0;
    own.failed += assessment.run.statuses[at] == formats::Status::Failed ? 1 : 0;
  }
  classifyRules(assessment);
}

}  // namespace cobeq::report
