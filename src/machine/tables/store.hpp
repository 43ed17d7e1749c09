// The rows of a run's tables: where they start, how they change, and what is committed.
#pragma once

#include "seam.hpp"

namespace cobeq::machine {

/// The most rows that come into being in one table.
inline constexpr size_t mostBornRows = 256;

TableState& stateOf(Run& run, TableId table);
inline const analysis::Table& tableOf(const Run& run, TableId table) {
  return run.decision.ports->tables[table];
}

/// Halts a run whose queries have read far more rows than any fixture has.
void checkRowsRead(Run& run);

/// Of a file's record.
Extent keyOf(const Run& run, TableId file, const StoredRow& record);

/// The row was there from the start. It gets its id.
RowRef addGiven(Run& run, TableId table, StoredRow row);
void insertRow(Run& run, TableId table, std::vector<Datum> cells);
void updateRow(Run& run, TableId table, const StoredRow& old, std::vector<Datum> cells);
void eraseRow(Run& run, TableId table, const StoredRow& old);
/// Gives a row other cells, as if it had always had them.
RowRef reviseRow(Run& run, TableId table, const StoredRow& old, std::vector<Datum> cells);
/// Null if it is gone.
RowRef currentRow(Run& run, TableId table, uint32_t id);

void commit(Run& run);
void rollBack(Run& run);
/// At the end of a run that has not abended.
void completeTables(Run& run);

/// A row that the committed contents have and the first ones do not, or the other way round.
struct RowChange {
  TableId table;
  const StoredRow* row = nullptr;
  std::optional<size_t> position;  ///< Among the committed rows.
};
std::vector<RowChange> rowChangesOf(const Run& run);

/// As the World sees it.
bool isValidRow(Run& run, TableId table, const StoredRow& row);

/// Of an extract, only the rows that the run can have looked at.
Store<TableId, std::vector<analysis::Row>> givenRowsOf(Run& run);
Store<TableId, std::vector<analysis::Row>> committedRowsOf(Run& run);

}  // namespace cobeq::machine
