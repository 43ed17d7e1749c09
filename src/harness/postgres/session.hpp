// One connection that has a decision's tables, with the decision's statements prepared.
#pragma once

#include <map>

#include "postgres/tables.hpp"
#include "postgres/translate.hpp"

namespace cobeq::harness::postgres {

/// A cursor's name counts only within its program.
using CursorName = std::pair<program::UnitId, std::string>;
CursorName cursorNameOf(const program::Program& program, const program::Request& request,
                        const std::string& name);

/// Whether the tables answer it, and it is SQL.
bool isTableSql(const analysis::Port& port);

/// How a query puts the rows in order that its ORDER BY does not tell apart.
enum class Ties : uint8_t { Ascending, Descending };

struct Prepared {
  Translation translation;
  std::string name;
  std::string refusal;    ///< Why PostgreSQL cannot run it.
  bool hasPlace = false;  ///< Each row of its result ends with its `ctid`.
};

/// A fixture is one transaction that is rolled back, and a unit of work is a savepoint in it.
/// Each function throws a Silence if PostgreSQL fails it.
class Session {
 public:
  Session(Server& server, const analysis::Decision& decision);

  const Prepared& statement(program::RequestId id) const { return statements_.at(id); }
  std::vector<Notice>& notices() { return connection_.notices; }

  void beginFixture(const Cells& loadedValues);
  /// It commits, too.
  void setClock(const std::string& clock);
  void commit();
  void rollBack();

  /// One that fails changes nothing, and its result has the error. If `isEager`, PostgreSQL
  /// evaluates all that it can before it reads a row, and nothing is changed in any case.
  Rows run(const Prepared& statement, const Cells& values, Ties ties = Ties::Ascending,
           bool isEager = false);
  /// Of the row that had the `ctid` `place` when it was inserted.
  void setCell(const std::string& table, const std::string& column, const Cell& place,
               const Cell& value);
  Rows rowsOf(const analysis::Table& table);

 private:
  void prepare(program::RequestId id, Prepared& statement);
  Rows runOwn(const std::string& text, const Cells& values, std::string_view what);

  const analysis::Decision& decision_;
  Connection connection_;
  std::map<program::RequestId, Prepared> statements_;
  std::map<std::string, std::string> ownNames_;
  size_t fixtures_ = 0;
};

}  // namespace cobeq::harness::postgres
