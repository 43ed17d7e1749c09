// Shares the room on a sheet of paper among tables, by whole rows.
#pragma once

#include <vector>

#include "render/document.hpp"

namespace cobeq::report {

/// The first row of each list, then the second of each, and so on.
std::vector<Row> inTurns(std::vector<std::vector<Row>> lists);

/// How many rows of each table, which has its `widths`, fit on one sheet with the blocks of
/// `others`. Each keeps its first row, however long that is.
std::vector<size_t> rowsThatFit(const std::vector<const Table*>& tables, const Document& others);

}  // namespace cobeq::report
