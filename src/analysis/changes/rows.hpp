// The rows of tables that take their first values from the entries that they redefine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis::outlining {

struct SpelledRow {
  std::string text;  ///< `CODE 'A', RATE 1.50`.
  ByteRange bytes;
  std::vector<program::ItemId> sources;  ///< The entries whose VALUEs it holds.
};

struct SpelledTable {
  program::ItemId item;
  std::vector<SpelledRow> rows;
};

struct SpelledTables {
  std::vector<SpelledTable> tables;
  /// A FILLER that says nothing but what the rows say.
  Store<program::ItemId, bool> isSpelled;
};

SpelledTables spellTables(const program::Program& program);

/// The first field of a row that has several; else empty.
std::string_view keyOfRow(std::string_view text);

}  // namespace cobeq::analysis::outlining
