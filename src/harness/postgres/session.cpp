#include "postgres/session.hpp"

#include <fmt/core.h>

#include <set>

#include "cobeq/base/text.hpp"
#include "postgres/cells.hpp"

namespace cobeq::harness::postgres {
namespace {

/// Rows that were rolled back stay in a table's pages, and each query reads past them.
constexpr size_t fixturesBetweenSweeps = 100;

constexpr std::string_view newUnit = "SAVEPOINT unit; SAVEPOINT statement";

std::string nameWith(const Prepared& statement, Ties ties) {
  return statement.name + (ties == Ties::Descending ? " down" : "");
}

}  // namespace

CursorName cursorNameOf(const program::Program& program, const program::Request& request,
                        const std::string& name) {
  return {program.paragraphs[program.instructions[request.at].paragraph].unit, name};
}

bool isTableSql(const analysis::Port& port) {
  return port.isOfTables && port.command->service == program::Service::Sql;
}

Session::Session(Server& server, const analysis::Decision& decision)
    : decision_(decision), connection_(server) {
  const program::Program& program = *decision.program;
  connection_.perform(definitionsOf(decision) + "SELECT", "create the tables");
  std::set<CursorName> positioned;
  for (const analysis::Port& port : decision.ports->all) {
    if (!isTableSql(port) || isOneOf(port.command->name.substr(4), "FETCH CLOSE")) continue;
    for (const program::RequestId id : port.requests) {
      const program::Request& request = requestOf(program, id);
      Prepared& statement = statements_[id];
      statement = {translate(program, request), std::to_string(id.index)};
      if (!statement.translation.cursor.empty())
        positioned.insert(cursorNameOf(program, request, statement.translation.cursor));
    }
  }
  for (auto& [id, statement] : statements_) {
    const program::Request& request = requestOf(program, id);
    statement.hasPlace = request.command->name == "SQL OPEN" &&
                         positioned.contains(cursorNameOf(program, request, request.resource));
    prepare(id, statement);
  }
}

void Session::prepare(program::RequestId id, Prepared& statement) {
  const Translation& own = statement.translation;
  const auto succeeds = [&](const Rows& rows) {
    if (rows.state.empty()) return true;
    statement.refusal =
        fmt::format("PostgreSQL cannot run {}: {}",
                    decision_.ports->all[decision_.ports->wiring[id].port].name, rows.message);
    return false;
  };
  if (!own.table.empty()) {
    succeeds(connection_.prepare(statement.name, own.text + "RETURNING ctid"));
    return;
  }
  std::string text = own.text;
  if (statement.hasPlace) text.insert(own.listEnd, ", ctid ");
  const Rows described = connection_.prepare("", text);
  if (!succeeds(described)) return;
  for (const Ties ties : {Ties::Ascending, Ties::Descending}) {
    std::vector<std::string> keys;
    for (size_t column = 1; column <= described.types.size(); ++column)
      keys.push_back(fmt::format("{} {}", column, ties == Ties::Descending ? "DESC" : "ASC"));
    succeeds(connection_.prepare(nameWith(statement, ties),
                                 text + (own.isOrdered ? ", " : "ORDER BY ") + join(keys, ", ")));
  }
}

Rows Session::runOwn(const std::string& text, const Cells& values, std::string_view what) {
  Rows rows;
  if (!ownNames_.contains(text)) {
    const std::string name = fmt::format("own {}", ownNames_.size());
    rows = connection_.prepare(name, text);
    if (rows.state.empty()) ownNames_[text] = name;
  }
  if (rows.state.empty()) rows = connection_.execute(ownNames_[text], values);
  if (rows.state.empty()) return rows;
  throw Silence(fmt::format("PostgreSQL cannot {}: {}", what, rows.message));
}

void Session::beginFixture(const Cells& loadedValues) {
  const std::string tables = tableListOf(*decision_.ports);
  if (fixtures_++ > 0) connection_.perform("ROLLBACK");
  if (fixtures_ % fixturesBetweenSweeps == 0 && !tables.empty())
    connection_.perform("TRUNCATE " + tables);
  connection_.perform("BEGIN");
  runOwn(loadingStatementOf(*decision_.ports), loadedValues, "take the given rows");
  connection_.perform(fmt::format("SELECT setval('stand_ins', 1, false); {}", newUnit));
  notices().clear();
}

void Session::setClock(const std::string& clock) {
  runOwn("SELECT set_config('cobeq.clock', $1, true)", {clock}, "set the clock");
  commit();
}

void Session::commit() { connection_.perform(fmt::format("RELEASE unit; {}", newUnit)); }

void Session::rollBack() { connection_.perform("ROLLBACK TO unit; SAVEPOINT statement"); }

Rows Session::run(const Prepared& statement, const Cells& values, Ties ties, bool isEager) {
  if (!statement.refusal.empty()) throw Silence(statement.refusal);
  connection_.perform(fmt::format(
      "RELEASE statement; SAVEPOINT statement; SET LOCAL plan_cache_mode = force_{}_plan",
      isEager ? "custom" : "generic"));
  Rows rows = connection_.execute(nameWith(statement, ties), values);
  if (isEager || !rows.state.empty()) connection_.perform("ROLLBACK TO statement");
  respellMoments(rows);
  return rows;
}

void Session::setCell(const std::string& table, const std::string& column, const Cell& place,
                      const Cell& value) {
  runOwn(fmt::format("UPDATE {} SET {} = $2::numeric WHERE ctid = (SELECT currtid2({}, $1::tid))",
                     quotedName(table), quotedName(column), quotedText(quotedName(table))),
         {place, value}, "take the identity that a reply gives");
}

Rows Session::rowsOf(const analysis::Table& table) {
  return runOwn("TABLE " + quotedName(table.record.name), {}, "read a table");
}

}  // namespace cobeq::harness::postgres
