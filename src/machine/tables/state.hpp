// What a run keeps about its tables and CICS files. A row never changes: another takes its place.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "memory.hpp"

namespace cobeq::machine {

namespace sql = analysis::sql;
using analysis::TableId;

/// A value of SQL, or a file's record. One of Unknown kind that is not null is for Db2 to generate.
struct Datum {
  sql::Kind kind = sql::Kind::Unknown;
  Tracked isNull;
  Tracked units;
  int scale = 0;
  uint8_t integerBytes = 0;  ///< 0 for a decimal number.
  /// The bytes of a text or a moment: `extent.size` of them from here, or else those of `extent`.
  const char* literal = nullptr;
  Extent extent;
  bool isSet = true;
  program::FormatId format;        ///< Of the host variable that `extent` is a copy of, if it is.
  std::optional<uint32_t> layout;  ///< Of a record, as the World gave it.
};

struct StoredRow {
  static constexpr uint32_t firstInserted = 1U << 30;

  std::vector<Datum> cells;
  uint32_t id = 0;  ///< It stays through updates. Those of the rows that were given come first.
  bool isAsGiven = true;
  bool isUnread = false;  ///< Only its key has mattered, so the World may still say what it holds.
};

using RowRef = std::shared_ptr<const StoredRow>;
using RowList = std::vector<RowRef>;

/// Keys, ends included, among which the run has seen all the records that there are.
struct KeyRange {
  storage::Bytes low;
  storage::Bytes high;
};

struct Browse {
  Extent key;            ///< Where it has started, or the key of the last record that it has read.
  storage::Bytes named;  ///< What RIDFLD was left with.
  int direction = 0;     ///< Of the last read.
  bool isGeneric = false;
};

/// A file's lists are in the order of their keys, and a table's in that of their ids.
struct TableState {
  bool isLoaded = false;
  bool takesRows = false;  ///< The World can still have rows come into being.
  bool isPinned = false;   ///< Its rows are those of an extract.
  RowList given;
  RowList committed;
  RowList current;
  RowList written;  ///< Each that an INSERT or UPDATE has made or tried to make.
  std::vector<KeyRange> seen;
  std::vector<storage::Bytes> asked;  ///< The keys that have had no neighbours yet.
  size_t neighbours = 0;
  RowRef held;  ///< It was read for update.
  std::optional<Browse> browse;
};

/// One execution of a statement's query. A row that it would have taken cannot come into being.
struct RowScan {
  const sql::Statement* statement = nullptr;
  std::shared_ptr<const std::vector<Datum>> hosts;
};

struct ResultRow {
  std::vector<Datum> values;
  std::vector<Datum> order;
  RowList rows;  ///< One of each source; null for a row that an outer join lacks.
};

using TableView = std::map<TableId, RowList>;

struct Cursor {
  RowScan scan;
  TableView view;  ///< Its tables as they were when it was opened.
  std::vector<ResultRow> results;
  size_t next = 0;
  bool isOnRow = false;
  bool hasEnded = false;
  bool hasWarning = false;
};

struct GeneratedCell {
  TableId table;
  uint32_t row = 0;
  uint32_t column = 0;
};

struct Tables {
  Store<TableId, TableState> all;                  ///< Empty until one is used.
  std::shared_ptr<const analysis::Staged> staged;  ///< The texts of given rows are its own.
  std::vector<RowScan> scans;
  size_t scansWithNeighbours = 0;
  std::map<uint32_t, Cursor> cursors;
  std::optional<GeneratedCell> identity;  ///< Of the last INSERT, until a reply gives its value.
  uint32_t inserted = 0;
  uint64_t rowsRead = 0;
};

}  // namespace cobeq::machine
