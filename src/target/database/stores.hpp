// Where a service's schema has each of a suite's tables and files, and the SQL that gets there.
#pragma once

#include "cobeq/target/database.hpp"
#include "database/odbc.hpp"

namespace cobeq::target {

/// A legacy column or field, by its key after the suite's mappings.
struct StoredField {
  std::string key;
  bool isNumber = false;
  bool isMapped = false;
  bool isMasked = false;
  bool isTimestamp = false;
};

struct Insertion {
  formats::Placed place;
  std::string sql;
  std::vector<StoredField> values;
};

/// One legacy table or file.
struct DataStore {
  std::string kind;  ///< `$tables` or `$files`.
  std::string name;
  bool isWritten = false;
  formats::WantedStore wanted;
  std::vector<StoredField> fields;

  std::vector<formats::Placed> tables;
  std::vector<Insertion> insertions;
  std::string query;
  std::vector<std::pair<StoredField, size_t>> results;  ///< Each with its column in the query's.
};

/// Those that are in the database, with `fields` and `tables`, in the configuration's order. Throws
/// an InputError for a name or statement that cannot be used.
std::vector<DataStore> storesOf(const DatabaseOptions& options, const formats::Suite& suite);

/// Fills in the rest. Throws an InputError with each field that the schema has no place for.
void fitToSchema(Connection& connection, std::vector<DataStore>& stores);

/// For the evidence.
std::string noteOn(const DataStore& store);

/// A driver's message on one line.
std::string inOneLine(const SqlError& error);

}  // namespace cobeq::target
