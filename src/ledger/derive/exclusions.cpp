#include "derive/exclusions.hpp"

#include <algorithm>
#include <map>

#include "cobeq/formats/fixture_classes.hpp"

namespace cobeq::ledger {
namespace {

/// For each fixture that is retired, by its id: the reason of what only it showed.
using LostFixtures = std::map<std::string, formats::Reason>;

/// Null if none fires the rule.
const formats::Fixture* mildestFiring(const formats::Suite& suite, const std::string& rule) {
  const formats::Fixture* mildest = nullptr;
  for (const formats::Fixture& fixture : suite.fixtures) {
    if (std::ranges::count(fixture.fires, rule) > 0 &&
        (mildest == nullptr || fixture.fixtureClass < mildest->fixtureClass))
      mildest = &fixture;
  }
  return mildest;
}

/// A rule's first fixture is the one that shows it.
void takeFromRule(const LostFixtures& lost, const formats::Suite& suite,
                  formats::InventoryRule& rule) {
  const auto shown = rule.fixtures.empty() ? lost.end() : lost.find(rule.fixtures.front());
  std::erase_if(rule.fixtures, [&](const std::string& id) { return lost.contains(id); });
  if (shown == lost.end()) return;
  rule.reason = shown->second;
  rule.observed = false;
  if (const formats::Fixture* firing = mildestFiring(suite, rule.id)) {
    std::erase(rule.fixtures, firing->id);
    rule.fixtures.insert(rule.fixtures.begin(), firing->id);
  } else {
    rule.status = formats::RuleStatus::Unreached;
  }
}

}  // namespace

formats::RetiredFixture retiredBy(const Entry& entry, formats::Fixture fixture, std::string rule) {
  return {std::move(fixture), std::move(rule), entry.reviewer, entry.date(), entry.reason, "",
          entry.number};
}

void retireClasses(const AppliedLedger& decided, project::Skeleton& made) {
  formats::Suite& suite = made.suite;
  LostFixtures lost;
  for (const formats::Fixture& fixture : suite.fixtures) {
    const auto found = decided.excludedClasses.find(fixture.fixtureClass);
    if (found == decided.excludedClasses.end()) continue;
    lost[fixture.id] = formats::becauseOfClass(fixture.fixtureClass, found->second);
    suite.excluded.push_back(retiredBy(decided.entry(found->second), fixture, ""));
  }
  std::ranges::stable_sort(suite.excluded, {}, &formats::RetiredFixture::entry);
  std::erase_if(suite.fixtures, [&](const formats::Fixture& one) { return lost.contains(one.id); });
  for (formats::InventoryRule& rule : made.inventory.rules) takeFromRule(lost, suite, rule);
  for (formats::Boundary& boundary : made.inventory.boundaries) {
    for (formats::BoundarySide& side : boundary.sides) {
      if (const auto found = lost.find(side.fixture); found != lost.end())
        side = {.name = side.name, .reason = found->second};
    }
  }
}

formats::Inventory withExcludedClasses(const project::Skeleton& earlier) {
  formats::Inventory inventory = earlier.inventory;
  std::map<std::string, std::string> fixtureOfSide;
  for (const formats::RetiredFixture& retired : earlier.suite.excluded) {
    if (!isExcludedByClass(retired)) continue;
    for (const std::string& side : retired.fixture.boundaries)
      fixtureOfSide[side] = retired.fixture.id;
  }
  for (formats::InventoryRule& rule : inventory.rules) {
    if (!formats::excludedClassOf(rule.reason)) continue;
    rule.status = formats::RuleStatus::Covered;
    rule.reason = {};
  }
  for (formats::Boundary& boundary : inventory.boundaries) {
    for (formats::BoundarySide& side : boundary.sides) {
      if (formats::excludedClassOf(side.reason))
        side = {side.name, formats::SideStatus::Exercised, fixtureOfSide[sideId(boundary, side)]};
    }
  }
  return inventory;
}

}  // namespace cobeq::ledger
