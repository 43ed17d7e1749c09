#include "postgres/hearing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/base/text.hpp"
#include "postgres/cells.hpp"
#include "postgres/replies.hpp"

namespace cobeq::harness::postgres {
namespace {

using analysis::Reply;
using program::StatusKind;

constexpr int noRow = 100;
constexpr int severalRows = -811;

class Disagreement : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One request of a script.
struct Exchange {
  const analysis::Sent& sent;
  const analysis::Port& port;
  const Reply& reply;
  const Reply* given;

  /// A reply of `given` that is more than a success takes the statement's place.
  bool isExecuted() const {
    return isTableSql(port) && (given == nullptr || (given->status.kind == StatusKind::Success &&
                                                     given->pieces.empty()));
  }
};

std::vector<Exchange> exchangesOf(const analysis::Ports& ports, const Deposition& deposition,
                                  size_t number) {
  const ScriptedCall& call = deposition.calls[number];
  std::vector<Exchange> exchanges;
  Store<analysis::PortId, size_t> counts(ports.all.size());
  for (const analysis::Sent& sent : call.requests) {
    const analysis::PortId port = ports.wiring[sent.request].port;
    if (!port) continue;
    const size_t at = counts[port]++;
    const std::vector<Reply>& replies = deposition.script->replies[number][port];
    if (at >= replies.size()) continue;
    exchanges.push_back({sent, ports.all[port], replies[at],
                         at < call.given[port].size() ? &call.given[port][at] : nullptr});
  }
  return exchanges;
}

/// A query's result, as runs of rows that its ORDER BY does not tell apart.
struct OpenQuery {
  const Prepared* statement = nullptr;
  std::vector<Oid> types;
  std::deque<std::vector<Cells>> runs;
  size_t left = 0;
  Cell place;  ///< Of the row that a cursor is on.
};

/// With its ties in opposite orders, a result has the same first rows just where a run ends.
std::deque<std::vector<Cells>> runsOf(std::vector<Cells> up, const std::vector<Cells>& down) {
  std::deque<std::vector<Cells>> runs;
  std::map<Cells, int> surplus;
  for (size_t at = 0; at < up.size(); ++at) {
    if (surplus.empty()) runs.emplace_back();
    if (at < down.size()) {
      if (++surplus[up[at]] == 0) surplus.erase(up[at]);
      if (--surplus[down[at]] == 0) surplus.erase(down[at]);
    }
    runs.back().push_back(std::move(up[at]));
  }
  return runs;
}

/// Whether such an error is met depends on the rows that a plan looks at, and on each side's
/// limits.
bool isOfExpression(int code) {
  constexpr std::array codes{-130, -180, -181, -183, -413, -420, -802, -20448};
  return std::ranges::count(codes, code) > 0;
}

class Hearing {
 public:
  Hearing(Session& session, const analysis::Decision& decision, const Deposition& deposition)
      : session_(session),
        decision_(decision),
        program_(*decision.program),
        deposition_(deposition) {}

  /// Throws a Disagreement or a Silence, unless PostgreSQL confirms all of it.
  void run() {
    const Cells rows = loadedValuesOf(decision_, deposition_.tables);
    hasControlBytes_ = std::ranges::any_of(rows, hasControlBytes);
    session_.beginFixture(rows);
    for (size_t number = 0; number < deposition_.calls.size(); ++number) {
      const std::string& clock = deposition_.calls[number].clock;
      session_.setClock(clock.empty() ? "0001-01-01" : clock);
      for (const Exchange& one : exchangesOf(*decision_.ports, deposition_, number)) follow(one);
      if (analysis::callingOf(decision_) == analysis::Calling::Transaction) cursors_.clear();
    }
    if (deposition_.abends) session_.rollBack();
    for (const analysis::TableId id : decision_.ports->tables.ids()) {
      const analysis::Table& table = decision_.ports->tables[id];
      if (table.record.isFile || !table.record.isChanged) continue;
      const std::string difference = differenceOfRows(
          decision_, table, deposition_.script->tables[id], session_.rowsOf(table));
      if (!difference.empty()) disagree(difference);
    }
    if (!doubt_.empty()) throw Silence(doubt_);
  }

 private:
  /// The last row that was inserted with a value for Db2 to generate.
  struct Identity {
    std::string table;
    std::string column;
    Cell place;
  };

  [[noreturn]] void disagree(const std::string& how) {
    if (hasControlBytes_)
      throw Silence("Db2 and PostgreSQL put texts with control characters in different orders");
    if (std::ranges::count(session_.notices(), "01D01", &Notice::state) > 0)
      throw Silence("Db2 and PostgreSQL give a quotient different numbers of decimals");
    if (limitsSubquery_) throw Silence("it is open which rows a subquery's FETCH FIRST takes");
    throw Disagreement(how);
  }

  void require(const Exchange& one, const Delivered& real, const Delivered& model) {
    if (real == model) return;
    const program::Request& request = requestOf(program_, one.sent.request);
    const Cells values = valuesOf(one);
    disagree(fmt::format("to {} (`{}`{}) PostgreSQL answers {}, and the model {}", one.port.name,
                         request.text, values.empty() ? "" : " with " + wordsOfCells(values),
                         wordsOfReply(real), wordsOfReply(model)));
  }

  Delivered modelOf(const Exchange& one) const {
    return deliveredOf(decision_, one.sent.request, one.reply);
  }

  void follow(const Exchange& one) {
    const program::Status& status = one.reply.status;
    const std::string& command = one.port.command->name;
    const bool isSql = one.port.command->service == program::Service::Sql;
    if (one.isExecuted()) return execute(one);
    if (status.name == (isSql ? "-911" : "ROLLEDBACK")) return endUnit(false);
    const auto& access = decision_.ports->wiring[one.sent.request].access;
    if (!access || status.kind != StatusKind::Success) return;
    if (access->verb == analysis::sql::Verb::Identity) return takeIdentity(one);
    if (command == "SQL COMMIT" || command == "CICS SYNCPOINT") return endUnit(true);
    if (command.ends_with("ROLLBACK")) endUnit(false);
  }

  void endUnit(bool commits) {
    commits ? session_.commit() : session_.rollBack();
    if (!commits) identity_.reset();
    std::erase_if(cursors_, [&](const auto& cursor) {
      return !commits || !cursor.second.statement->translation.isHeld;
    });
    for (auto& [name, cursor] : cursors_) cursor.place.reset();
  }

  void takeIdentity(const Exchange& one) {
    const Cells values = modelOf(one).values;
    if (values.empty() || !values.front() || !identity_) return;
    session_.setCell(identity_->table, identity_->column, identity_->place, values.front());
    identity_.reset();
  }

  Cells valuesOf(const Exchange& one) {
    const program::Request& request = requestOf(program_, one.sent.request);
    Cells values;
    for (size_t at = 0; at < request.parameters.size() && request.parameters[at].value; ++at) {
      const storage::Format& format =
          program_.formatOf(program_.exprs[request.parameters[at].value].place);
      values.push_back(cellOf(one.sent.values[at], format, program_.dialect()));
      hasControlBytes_ = hasControlBytes_ || hasControlBytes(values.back());
    }
    return values;
  }

  void execute(const Exchange& one) {
    constexpr int notOpen = -501;
    constexpr int alreadyOpen = -502;
    const program::Request& request = requestOf(program_, one.sent.request);
    const std::string verb = request.command->name.substr(4);
    if (isOneOf(verb, "INSERT UPDATE DELETE")) return change(one);
    if (!isOneOf(verb, "OPEN FETCH CLOSE")) return select(one);
    const CursorName name = cursorNameOf(program_, request, request.resource);
    const auto cursor = cursors_.find(name);
    if ((cursor != cursors_.end()) == (verb == "OPEN"))
      return require(one, {verb == "OPEN" ? alreadyOpen : notOpen}, modelOf(one));
    if (verb == "FETCH") return fetch(one, cursor->second);
    if (verb == "CLOSE") {
      cursors_.erase(cursor);
    } else if (std::optional<OpenQuery> query = open(one)) {
      excuse(one, *query->statement, 0, modelOf(one).code);
      cursors_.emplace(name, *std::move(query));
    } else {
      return;
    }
    require(one, {}, {modelOf(one).code});
  }

  /// Throws a Silence where Db2 could answer as PostgreSQL does, or as the model does.
  void excuse(const Exchange& one, const Prepared& statement, int real, int model) const {
    constexpr int duplicate = -803;
    constexpr int noParent = -530;
    if ((statement.translation.computes && (isOfExpression(real) || isOfExpression(model))) ||
        (statement.translation.hasScalarQuery && (real == severalRows || model == severalRows)))
      throw Silence("whether an expression fails depends on each database's plan and limits");
    if (real < 0 && model == noRow && !statement.translation.table.empty())
      throw Silence("it is open whether a value is checked when no row gets it");
    if ((real == duplicate || real == noParent) &&
        std::ranges::count(session_.notices(), "01D02", &Notice::state) > 0)
      throw Silence("a key has a value that Db2 generates, and no reply gives it");
    if (real == duplicate && one.port.command->name == "SQL UPDATE" &&
        statement.translation.computes && isParent(statement.translation.table))
      throw Silence("PostgreSQL checks a parent's key before the statement is done");
  }

  bool isParent(const std::string& name) const {
    return std::ranges::any_of(decision_.ports->tables, [&](const analysis::Table& child) {
      return std::ranges::count(child.record.foreignKeys, name, &formats::ForeignKey::parent) > 0;
    });
  }

  /// Nothing if the statement fails as it does in the model.
  std::optional<Rows> ask(const Exchange& one, const Prepared& statement, const Cells& values) {
    const int model = modelOf(one).code;
    const std::string& command = one.port.command->name;
    limitsSubquery_ = limitsSubquery_ || statement.translation.limitsSubquery;
    const auto failsAlike = [&](const Rows& rows) {
      return std::ranges::count(sqlCodesOf(rows.state, command), model) > 0;
    };
    // Db2 converts the host variables before it reads a row.
    if (isOfExpression(model) && failsAlike(session_.run(statement, values, Ties::Ascending, true)))
      return std::nullopt;
    Rows rows = session_.run(statement, values);
    if (rows.state.empty()) return rows;
    if (failsAlike(rows)) return std::nullopt;
    if (rows.state == "22D01") throw Silence("PostgreSQL has no timestamp with the hour 24");
    const std::vector<int> codes = sqlCodesOf(rows.state, command);
    if (codes.empty())
      throw Silence(fmt::format("PostgreSQL cannot run {}: {}", one.port.name, rows.message));
    if (model < 0) {
      doubt_ = "a statement has several errors, and it is open which of them Db2 reports";
      return std::nullopt;
    }
    excuse(one, statement, codes.front(), model);
    require(one, {.code = codes.front(), .error = rows.message}, modelOf(one));
    return std::nullopt;
  }

  std::optional<OpenQuery> open(const Exchange& one) {
    const Prepared& statement = session_.statement(one.sent.request);
    const Cells values = valuesOf(one);
    std::optional<Rows> up = ask(one, statement, values);
    if (!up) return std::nullopt;
    const size_t count = up->all.size();
    const Rows down = count > 1 ? session_.run(statement, values, Ties::Descending) : Rows();
    if (statement.hasPlace) up->types.pop_back();
    return OpenQuery{&statement, up->types, runsOf(std::move(up->all), down.all),
                     std::min(count, statement.translation.most)};
  }

  /// Takes the row that the model has given, if that may come next, and else the first.
  Delivered next(const Exchange& one, OpenQuery& query, const Delivered& model) const {
    query.place.reset();
    if (query.left == 0) return {noRow};
    --query.left;
    const auto answerOf = [&](const Cells& row) {
      Delivered answer = deliveredOf(decision_, one.sent.request, row, query.types);
      // A warning can be injected into a statement that is executed.
      if (one.given != nullptr && one.given->status.warnings != 0) answer.isCut = model.isCut;
      return answer;
    };
    std::vector<Cells>& run = query.runs.front();
    auto row = std::ranges::find(run, model, answerOf);
    if (row == run.end()) row = run.begin();
    Delivered answer = answerOf(*row);
    query.place = row->back();
    run.erase(row);
    if (run.empty()) query.runs.pop_front();
    return answer;
  }

  void fetch(const Exchange& one, OpenQuery& cursor) {
    Delivered model = modelOf(one);
    model.changed = 0;
    require(one, next(one, cursor, model), model);
  }

  void select(const Exchange& one) {
    std::optional<OpenQuery> query = open(one);
    if (!query) return;
    Delivered model = modelOf(one);
    model.changed = 0;
    const Delivered real = query->left > 1 ? Delivered{severalRows} : next(one, *query, model);
    if (real.code != model.code) excuse(one, *query->statement, 0, model.code);
    require(one, real, model);
  }

  void change(const Exchange& one) {
    constexpr int notOpen = -507;
    constexpr int notOnRow = -508;
    const Prepared& statement = session_.statement(one.sent.request);
    const Translation& own = statement.translation;
    Delivered model = modelOf(one);
    Cells values = valuesOf(one);
    if (!own.cursor.empty()) {
      const auto cursor =
          cursors_.find(cursorNameOf(program_, requestOf(program_, one.sent.request), own.cursor));
      if (cursor == cursors_.end()) return require(one, {notOpen}, model);
      if (!cursor->second.place) return require(one, {notOnRow}, model);
      values.push_back(cursor->second.place);
    }
    const size_t known = session_.notices().size();
    const std::optional<Rows> rows = ask(one, statement, values);
    if (!rows) return;
    const int lacking = own.cursor.empty() ? noRow : notOnRow;
    const Delivered real{.code = rows->changed == 0 ? lacking : 0,
                         .changed = model.changed > 0 ? rows->changed : 0};
    model.isCut = false;
    if (real.code != model.code) excuse(one, statement, 0, model.code);
    require(one, real, model);
    if (one.port.command->name == "SQL INSERT" && rows->changed == 1)
      noteIdentity(own, rows->all.front().front(), std::span(session_.notices()).subspan(known));
  }

  /// Without a definition that says so, it is the number that the statement leaves to DEFAULT.
  void noteIdentity(const Translation& insert, const Cell& place, std::span<const Notice> notices) {
    for (const analysis::Table& table : decision_.ports->tables) {
      if (table.record.isFile || table.record.name != insert.table) continue;
      for (size_t at = 0; at < table.columns.size(); ++at) {
        const formats::ColumnRecord& column = table.record.columns[at];
        const bool isNamed = insert.text.find(quotedName(column.name)) != std::string::npos ||
                             insert.text.find(quotedName(insert.table) + " (") == std::string::npos;
        if (std::ranges::count(notices, column.name, &Notice::column) == 0 ||
            table.columns[at].kind != analysis::sql::Kind::Number ||
            (column.fallback != "IDENTITY" && !isNamed))
          continue;
        identity_ = {insert.table, column.name, place};
        return;
      }
    }
  }

  Session& session_;
  const analysis::Decision& decision_;
  const program::Program& program_;
  const Deposition& deposition_;
  std::map<CursorName, OpenQuery> cursors_;
  std::optional<Identity> identity_;
  bool hasControlBytes_ = false;
  bool limitsSubquery_ = false;
  std::string doubt_;  ///< About a statement that has changed nothing on either side.
};

}  // namespace

bool executesSql(const analysis::Decision& decision, const Deposition& deposition) {
  for (size_t number = 0; number < deposition.calls.size(); ++number) {
    if (std::ranges::any_of(exchangesOf(*decision.ports, deposition, number),
                            &Exchange::isExecuted))
      return true;
  }
  return false;
}

Testimony hear(Session& session, const analysis::Decision& decision, const Deposition& deposition) {
  try {
    Hearing(session, decision, deposition).run();
    return {Testimony::Kind::Agrees};
  } catch (const Disagreement& disagreement) {
    return {Testimony::Kind::Disagrees, disagreement.what()};
  } catch (const Silence& silence) {
    return {Testimony::Kind::Silent, silence.what()};
  }
}

}  // namespace cobeq::harness::postgres
