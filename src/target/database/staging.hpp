// Putting one fixture's rows into empty tables, reading them back, and emptying the tables again.
#pragma once

#include "database/stores.hpp"

namespace cobeq::target {

/// The database does not take a fixture's rows. Nothing of them stays.
struct RefusedRow {
  std::string reason;
};

/// Rows are keyed as a fixture's are, after its mappings. Failures are InputErrors and SqlErrors.
class Staging {
 public:
  /// Refuses tables that hold rows.
  Staging(const std::string& connectionString, TimeLimit limit, std::vector<DataStore> stores);

  /// Likewise, and throws a RefusedRow. Of `expect`, only the names and the counts are used.
  void load(const formats::Object& given, const formats::Object& expect);
  /// Each store that `expect` had, and each other one that has changed. It then empties the tables.
  formats::Object unload();
  /// Deletes the rows of the fixture that is loaded, if one is.
  void empty();
  bool isLoaded() const { return isLoaded_; }

 private:
  int64_t countOf(const std::string& table);
  void claimTables();
  void releaseTables();
  void orderByForeignKeys();
  void insertRow(const DataStore& store, const formats::Value& row);
  formats::List rowsOf(const DataStore& store);

  Connection connection_;
  std::vector<DataStore> stores_;        ///< Parents come first,
  std::vector<formats::Placed> tables_;  ///< and so they do here.
  bool isLoaded_ = false;
  bool isLocked_ = false;
  size_t mostRows_ = 0;  ///< More in one table are not the work of the fixture.
  /// For each store that the fixture must leave alone, its rows as they were loaded.
  std::vector<std::optional<formats::List>> before_;
};

}  // namespace cobeq::target
