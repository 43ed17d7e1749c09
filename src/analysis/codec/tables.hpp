// The rows of tables and the records of CICS files: from their JSON to their bytes, and back.
#pragma once

#include "codec/records.hpp"

namespace cobeq::analysis {

/// None unless the decision keeps that as state. The name may be in any letter case.
TableId tableNamed(const Decision& decision, const std::string& name, bool isFile);

/// Throws a Refusal. A file's records are put in the order of their keys.
std::vector<Row> rowsIn(const Decision& decision, TableId table, const formats::Value& list);

/// Adds each table to `$tables`, and each file to `$files`. Without `unset`, they are those of a
/// `given`. With it, only those that can change are added, and `unset` gets what is left out.
void addTableRows(const Decision& decision, const Store<TableId, std::vector<Row>>& tables,
                  formats::Object& values, std::vector<std::string>* unset);

}  // namespace cobeq::analysis
