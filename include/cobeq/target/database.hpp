// A service's own database: each fixture's rows are put in before the call, and read back after it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cobeq/base/process.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/target/answer.hpp"

#include "cobeq/target/credentials.hpp"

namespace cobeq::target {

struct DatabaseOptions {
  std::string variable;  ///< Of the environment. It has the ODBC connection string.
  std::vector<formats::WantedStore> stores;
  TimeLimit limit{10000};  ///< For one statement.
  bool holdsFiles = true;  ///< Else only `$tables` is in the database.
};

/// Its tables are empty between fixtures. It never deletes from a table that was not empty just
/// before the fixture. A process of its own holds the connection, and empties the tables even if
/// this process is killed.
class Database {
 public:
  /// Connects. Throws an InputError if that fails, if the mapping does not fit the schema, or if a
  /// table holds rows. The suite must outlive this, and no other thread may be at work.
  Database(const DatabaseOptions& options, const formats::Suite& suite);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// `call` gets `given` without what is in the database. Its answer gets the contents at the end,
  /// in place of any that it has. It is not called if the database refuses a row.
  Answer around(const formats::Object& given, const formats::Object& expect,
                const std::function<Answer(const formats::Object&)>& call);
  /// A further fixture connects anew.
  void disconnect();
  /// The connection string and its passwords, which the target may repeat.
  const Credentials& credentials() const;

  /// For the evidence: where each table was, and the SQL that read it.
  const std::vector<std::string>& notes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// The names of the ODBC drivers that are installed.
std::vector<std::string> odbcDrivers();

}  // namespace cobeq::target
