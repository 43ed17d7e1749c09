#include "cobeq/formats/variety.hpp"

#include <algorithm>

#include "cobeq/formats/fixture_classes.hpp"

namespace cobeq::formats {

// An inventory that was written by hand need not add up.
size_t TableTotals::rowsUnused() const { return rows - std::min(rows, rowsUsed); }

size_t TableTotals::rowsUnreached() const {
  return rowsUnused() - std::min(rowsUnused(), rowsWithSameKey + rowsPastLimit + rowsExcluded);
}

size_t TableTotals::cellsOpen() const { return cells - std::min(cells, cellsShown); }

void TableTotals::add(const TableTotals& other) {
  tables += other.tables;
  fixtures += other.fixtures;
  rows += other.rows;
  rowsUsed += other.rowsUsed;
  rowsWithSameKey += other.rowsWithSameKey;
  rowsPastLimit += other.rowsPastLimit;
  rowsExcluded += other.rowsExcluded;
  cells += other.cells;
  cellsShown += other.cellsShown;
}

TableTotals totalsOfTables(const Suite& suite, std::span<const ConstantTable> tables) {
  TableTotals totals{.tables = tables.size()};
  for (const ConstantTable& table : tables) {
    totals.rows += table.rows;
    totals.rowsUsed += table.rowsUsed;
    totals.cells += table.cells;
    totals.cellsShown += table.cellsShown;
    for (const TableGap& gap : table.gaps) {
      totals.rowsWithSameKey += gap.reason.kind == ReasonKind::SameKey ? 1 : 0;
      totals.rowsPastLimit += gap.reason.kind == ReasonKind::PastRowLimit ? 1 : 0;
    }
  }
  const auto isForRow = [&](const Fixture& fixture) {
    return !fixture.table.empty() &&
           std::ranges::count(tables, fixture.table, &ConstantTable::name) > 0;
  };
  totals.fixtures = std::ranges::count_if(suite.fixtures, isForRow);
  // The search has counted these, since they were taken out after it.
  const size_t excluded = std::ranges::count_if(suite.excluded, [&](const RetiredFixture& one) {
    return isExcludedByClass(one) && isForRow(one.fixture);
  });
  totals.rowsExcluded = std::min(excluded, totals.rowsUsed);
  totals.rowsUsed -= totals.rowsExcluded;
  return totals;
}

void PairTotals::add(const PairTotals& other) {
  shown += other.shown;
  impossible += other.impossible;
  notShown += other.notShown;
  unreached += other.unreached;
}

PairTotals totalsOfPairs(const Inventory& inventory) {
  PairTotals totals{.shown = inventory.pairsShown};
  for (const OpenPair& pair : inventory.openPairs) {
    ++(pair.status == SideStatus::Unreachable ? totals.impossible
       : pair.status == SideStatus::Exercised ? totals.notShown
                                              : totals.unreached);
  }
  return totals;
}

}  // namespace cobeq::formats
