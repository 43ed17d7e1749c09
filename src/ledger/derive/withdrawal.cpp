#include "derive/withdrawal.hpp"

#include <algorithm>
#include <set>

namespace cobeq::ledger {
namespace {

bool isWithdrawn(const Ledger& ledger, const Entry& entry) {
  return std::ranges::count(ledger, entry.number, &Entry::withdraws) > 0;
}

void undoEntry(const Ledger& ledger, const Entry& entry, formats::Suite& suite) {
  std::set<std::string> added(entry.added.begin(), entry.added.end());
  for (const Entry& later : std::span(ledger).subspan(entry.number)) {
    for (const std::string& id : later.added) added.erase(id);
  }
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
  undoEntry(ledger, withdrawn, earlier.suite);
  for (size_t number = withdrawn.number - 1; number > 0; --number) {
    const Entry& before = ledger[number - 1];
    if (!replaces(withdrawn, before, earlier.inventory)) continue;
    if (!isWithdrawn(ledger, before)) break;
    undoEntry(ledger, before, earlier.suite);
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
