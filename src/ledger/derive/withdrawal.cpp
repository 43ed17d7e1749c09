#include "derive/withdrawal.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cobeq::ledger {
namespace {

bool isWithdrawn(const Ledger& ledger, const Entry& entry) {
  return std::ranges::count(ledger, entry.number, &Entry::withdraws) > 0;
}

/// The search holds a side to the nearest value that its fixture has, so that must be the old one.
void returnSides(const Entry& entry, const std::set<std::string>& added, project::Skeleton& made) {
  std::set<std::string> taken;
  for (const formats::Fixture& fixture : made.suite.fixtures) {
    if (added.contains(fixture.id))
      taken.insert(fixture.boundaries.begin(), fixture.boundaries.end());
  }
  std::map<std::string, std::string> fixtureOfSide;
  for (const formats::Fixture& fixture : made.suite.fixtures) {
    for (const std::string& side : fixture.boundaries) {
      if (taken.contains(side) && !added.contains(fixture.id)) fixtureOfSide[side] = fixture.id;
    }
  }
  for (const auto* list : {&made.suite.superseded, &made.suite.excluded}) {
    for (const formats::RetiredFixture& retired : *list) {
      if (retired.entry != entry.number) continue;
      for (const std::string& side : retired.fixture.boundaries)
        fixtureOfSide[side] = retired.fixture.id;
    }
  }
  for (formats::Boundary& boundary : made.inventory.boundaries) {
    for (formats::BoundarySide& side : boundary.sides) {
      if (const auto found = fixtureOfSide.find(sideId(boundary, side));
          found != fixtureOfSide.end())
        side = {side.name, formats::SideStatus::Exercised, found->second, side.shows};
    }
  }
}

void undoEntry(const Ledger& ledger, const Entry& entry, project::Skeleton& made) {
  formats::Suite& suite = made.suite;
  std::set<std::string> added(entry.added.begin(), entry.added.end());
  for (const Entry& later : std::span(ledger).subspan(entry.number)) {
    for (const std::string& id : later.added) added.erase(id);
  }
  returnSides(entry, added, made);
  std::erase_if(suite.fixtures,
                [&](const formats::Fixture& one) { return !one.isOwn && added.contains(one.id); });
  std::erase_if(suite.excluded, [&](const formats::RetiredFixture& one) {
    return !one.fixture.isOwn && added.contains(one.fixture.id);
  });
  std::erase_if(suite.superseded, [&](const formats::RetiredFixture& retired) {
    if (retired.entry != entry.number) return false;
    const auto next = std::ranges::find(suite.fixtures, retired.successor, &formats::Fixture::id);
    if (next != suite.fixtures.end()) *next = retired.fixture;
    if (retired.successor.empty()) suite.fixtures.push_back(retired.fixture);
    return retired.successor.empty() || next != suite.fixtures.end();
  });
}

}  // namespace

project::Skeleton withEntryUndone(const Ledger& ledger, project::Skeleton earlier) {
  const Entry& withdrawn = ledger.at(ledger.back().withdraws - 1);
  // The fixtures of a replaced amendment have come to serve the one that replaces it.
  for (const Entry& later : std::span(ledger).subspan(withdrawn.number)) {
    if (replaces(later, withdrawn, earlier.inventory) && !isWithdrawn(ledger, later))
      return earlier;
  }
  undoEntry(ledger, withdrawn, earlier);
  for (size_t number = withdrawn.number - 1; number > 0; --number) {
    const Entry& before = ledger[number - 1];
    if (!replaces(withdrawn, before, earlier.inventory)) continue;
    if (!isWithdrawn(ledger, before)) break;
    undoEntry(ledger, before, earlier);
  }
  return earlier;
}

bool returnsToEarlierState(const Ledger& ledger) {
  const uint32_t withdrawn = ledger.back().withdraws;
  const auto shapesSuite = [](const Entry& entry) {
    return entry.kind == EntryKind::Amend || entry.kind == EntryKind::Exclude;
  };
  return std::ranges::none_of(std::span(ledger).subspan(withdrawn), [&](const Entry& later) {
    if (later.withdraws == 0) return shapesSuite(later) && !isWithdrawn(ledger, later);
    return later.withdraws < withdrawn && shapesSuite(ledger[later.withdraws - 1]);
  });
}

}  // namespace cobeq::ledger
