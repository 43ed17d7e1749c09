// A decision's tables in PostgreSQL: their definitions, their rows, and how those differ from the
// model's.
#pragma once

#include "cobeq/analysis/staging.hpp"
#include "postgres/server.hpp"

namespace cobeq::harness::postgres {

/// The tables are temporary, so each connection has its own.
std::string definitionsOf(const analysis::Decision& decision);
/// Their names in quotes, with commas between.
std::string tableListOf(const analysis::Ports& ports);

/// One statement for all the tables, so that their order is nothing to a foreign key.
std::string loadingStatementOf(const analysis::Ports& ports);
/// Its values: an array for each column.
Cells loadedValuesOf(const analysis::Decision& decision,
                     const Store<analysis::TableId, std::vector<analysis::Row>>& tables);

/// Empty if they are the same rows. A value that nothing has set in the model is like any.
std::string differenceOfRows(const analysis::Decision& decision, const analysis::Table& table,
                             const std::vector<analysis::Row>& model, Rows real);

}  // namespace cobeq::harness::postgres
