// How many rows of constant tables, and how many pairs of rules, a suite shows.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

struct TableTotals {
  size_t tables = 0;
  size_t fixtures = 0;  ///< Those that exist for a row.
  size_t rows = 0;
  size_t rowsUsed = 0;
  size_t rowsWithSameKey = 0;  ///< A lookup of their key finds another row.
  size_t rowsPastLimit = 0;    ///< That of the configuration's `table_rows`.
  size_t rowsExcluded = 0;     ///< Their fixtures are out of scope for their class.
  size_t cells = 0;
  size_t cellsShown = 0;

  size_t rowsUnused() const;
  /// The unused ones that have none of the reasons above.
  size_t rowsUnreached() const;
  size_t cellsOpen() const;
  void add(const TableTotals& other);
  auto members() {
    return std::tie(tables, fixtures, rows, rowsUsed, rowsWithSameKey, rowsPastLimit, rowsExcluded,
                    cells, cellsShown);
  }
};

/// Of some or all of the tables in the suite's inventory.
TableTotals totalsOfTables(const Suite& suite, std::span<const ConstantTable> tables);

struct PairTotals {
  size_t shown = 0;
  size_t impossible = 0;
  size_t notShown = 0;  ///< A fixture fires both rules, but does not show both.
  size_t unreached = 0;

  size_t pairs() const { return shown + impossible + notShown + unreached; }
  void add(const PairTotals& other);
  auto members() { return std::tie(shown, impossible, notShown, unreached); }
};

PairTotals totalsOfPairs(const Inventory& inventory);

Value toValue(const std::vector<ConstantTable>& tables);
Value toValue(const std::vector<OpenPair>& pairs);

}  // namespace cobeq::formats
