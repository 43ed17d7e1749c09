// The tables whose rows are all in the source, and their cells.
#pragma once

#include <optional>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::search {

struct TableColumn {
  program::ItemId item;
  bool isOrdered = false;  ///< A test orders something against it, so it can be off either way.
  std::vector<storage::Bytes> fewValues;  ///< All that it has, if it is text and they are few.
};

/// One OCCURS. In an outer table, it has its rows once for each of that one's.
struct ConstantTable {
  program::ItemId item;
  std::vector<program::Subscript> dimensions;  ///< The outermost first, without values.
  std::vector<uint32_t> shifts;                ///< Of each row from the first, in bytes.
  std::vector<TableColumn> columns;            ///< The elementary items that are read.
  std::vector<std::pair<program::InstructionId, program::PlaceId>> readers;

  /// From 0, as `row` is.
  uint32_t indexIn(size_t dimension, size_t row) const;
};

/// Those that the decision reads with a subscript that varies.
std::vector<ConstantTable> constantTablesOf(const analysis::Decision& decision);

storage::ByteView cellOf(const program::Program& program, const TableColumn& column,
                         uint32_t shift);
/// The cell with its last digit one higher or lower, or with other text. Nothing if it cannot be.
std::optional<analysis::Assignment> changedCell(const program::Program& program,
                                                const TableColumn& column, uint32_t shift, int by);

}  // namespace cobeq::search
