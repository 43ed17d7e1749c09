// Executes an SQL statement: its host variables, SELECT INTO and cursors.
#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "tables/answers.hpp"
#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

using sql::Verb;

/// The most rows that a COUNT is given.
constexpr int mostCounted = 20;
/// Each row of a join or a group that comes into being costs the whole query.
constexpr size_t mostJoinedRows = 24;

program::FormatId formatOfMember(const Run& run, const analysis::Member& member) {
  return run.decision.ports->shapes[member.shape].layouts.front().parts.front().field.format;
}

const sql::Expr* aggregateIn(const sql::Expr& expr) {
  if (expr.op == sql::Op::Aggregate) return &expr;
  return expr.operands.empty() ? nullptr : aggregateIn(expr.operands.front());
}

/// What row `at` of so many must have for an aggregate to be the wish.
std::optional<Datum> shareOf(Run& run, const sql::Expr& aggregate, const Datum& wish, int at,
                             int count) {
  if (aggregate.name == "COUNT") return std::nullopt;
  if (aggregate.name.starts_with('M'))
    return stepped(run, wish, aggregate.name == "MIN" ? at : -at);
  if (wish.kind != sql::Kind::Number) return wish;
  // The rows lie around the average, so that it changes without one of them.
  if (aggregate.name == "AVG") return stepped(run, wish, 2 * at - (count - 1));
  const Tracked share = wish.units / (count + 1);
  return numberDatum(at == 0 ? wish.units - share * (count - 1) : share, wish.scale);
}

class Execution {
 public:
  Execution(Run& run, const TableRequest& asked)
      : run_(run),
        asked_(asked),
        statement_(asked.statement),
        receivers_(receiversOf(asked.request)) {}

  TableAnswer execute() {
    try {
      dispatch();
    } catch (SqlError& error) {
      if (error.code == 0) run_.unsupported(std::move(error.reason));
      answer_.status = std::to_string(error.code);
    }
    return std::move(answer_);
  }

 private:
  void dispatch() {
    constexpr int notOpen = -501;
    std::map<uint32_t, Cursor>& cursors = run_.seam.tables.cursors;
    if (statement_.verb == Verb::Select) return select(start());
    if (statement_.verb == Verb::Open) return open();
    if (statement_.changesRows()) {
      const size_t count = changeRows(run_, asked_, start(), answer_.warnings);
      if (count == 0) answer_.status = "100";
      if (count > 0 && asked_.port.statuses.front().detail > 0) answer_.detail = count;
      return;
    }
    const auto cursor = cursors.find(statement_.cursor.value_or(0));
    if (cursor == cursors.end()) throw SqlError{notOpen};
    statement_.verb == Verb::Fetch ? fetch(cursor->second)
                                   : static_cast<void>(cursors.erase(cursor));
  }

  /// Db2 reads the host variables, and converts those that stand for moments, before any row.
  RowScan start() {
    auto hosts = std::make_shared<std::vector<Datum>>(asked_.sent.size());
    for (size_t at = 0; at < asked_.sent.size(); ++at) {
      const std::optional<uint32_t> member = asked_.wiring.sends[at];
      const SentValue& sent = asked_.sent[at];
      if (member && !sent.isNull.isTrue())
        (*hosts)[at] =
            datumOfHost(run_, sent.extent, formatOfMember(run_, asked_.port.sends[*member]));
      (*hosts)[at].isNull = sent.isNull;
    }
    RowScan scan{&statement_, std::move(hosts)};
    Evaluator evaluator(run_, scan);
    sql::inEachClause(statement_.query, [&](const sql::Expr& clause) {
      sql::inEachExpr(clause, [&](const sql::Expr& one) {
        if (one.op == sql::Op::Function && isMoment(one.kind) && one.slots == 0)
          evaluator.valueOf(one);
      });
    });
    if (asked_.wish != nullptr && statement_.slots > 0 &&
        (statement_.verb == Verb::Open || !statement_.cursor))
      run_.seam.tables.scans.push_back(scan);
    return scan;
  }

  Evaluator evaluatorOf(const RowScan& scan) {
    Evaluator evaluator(run_, scan);
    evaluator.turned = turnedSideOf(run_);
    return evaluator;
  }

  Wishes wishedValues() {
    Wishes wishes(receivers_.size());
    for (size_t at = 0; at < receivers_.size(); ++at) {
      const Delivery* delivery = asked_.wishFor(receivers_[at]);
      if (delivery == nullptr) continue;
      tryUnobserved(run_, [&] {
        const program::FormatId format =
            formatOfMember(run_, asked_.port.receives[delivery->member]);
        Datum& wish =
            wishes[at].emplace(datumOfHost(run_, extentOf(run_, delivery->bytes), format));
        wish.isNull = delivery->isNull;
        return true;
      });
    }
    return wishes;
  }

  /// Returns the count that the wish comes to, if it has one.
  std::optional<Tracked> bearGroup(const RowScan& scan, const Wishes& wishes, int present) {
    const std::vector<sql::Item>& items = statement_.query.items;
    std::optional<Tracked> counted;
    int count = 2;
    for (size_t at = 0; at < items.size(); ++at) {
      const sql::Expr* aggregate = aggregateIn(items[at].value);
      if (aggregate == nullptr || !wishes[at]) continue;
      const Datum& wish = *wishes[at];
      if (aggregate->name == "COUNT" && wish.kind == sql::Kind::Number && !counted) {
        const Tracked whole = unitsAtScale(wish, 0);
        counted = choose(within(whole, 0, mostCounted), whole, 2);
      } else if (run_.decide(Assumption::Chosen, wish.isNull) ||
                 (wish.kind == sql::Kind::Number && !wish.units.isTrue())) {
        count = 0;
      }
    }
    if (counted) count = static_cast<int>(counted->value.toInt64());
    if (aimOf(asked_, statement_)) count = std::max(count, present + 1);
    for (int row = present; row < count; ++row) {
      WantedMatch wanted{wishes, static_cast<uint32_t>(row),
                         row == 0 ? nearnessOf(asked_, statement_) : std::nullopt};
      for (size_t at = 0; at < items.size(); ++at) {
        const sql::Expr* aggregate = aggregateIn(items[at].value);
        if (aggregate == nullptr || !wishes[at]) continue;
        wanted.wishes[at].reset();
        tryUnobserved(run_, [&] {
          return bool(wanted.wishes[at] = shareOf(run_, *aggregate, *wishes[at], row, count));
        });
      }
      if (bearMatch(run_, scan, wanted).empty()) break;
    }
    return counted;
  }

  /// Returns what `bearGroup` does.
  std::optional<Tracked> bearSelected(const RowScan& scan) {
    const sql::Query& query = statement_.query;
    if (query.from.empty() || (!asked_.wishesSuccess() && !asked_.wishes("-811")))
      return std::nullopt;
    const Wishes wishes = wishedValues();
    int present = 0;
    tryUnobserved(run_, [&] {
      return (present = static_cast<int>(Evaluator(run_, scan).matchesOf(query).size())) > 0;
    });
    if (query.isGrouped) return bearGroup(scan, wishes, present);
    for (int row = present; row < (asked_.wishesSuccess() ? 1 : 2); ++row) {
      if (bearMatch(run_, scan,
                    {row == 0 ? wishes : Wishes(), static_cast<uint32_t>(row),
                     row == 0 ? nearnessOf(asked_, statement_) : std::nullopt})
              .empty())
        break;
    }
    return std::nullopt;
  }

  void select(const RowScan& scan) {
    constexpr int severalRows = -811;
    receivers_.resize(statement_.query.items.size());

    const std::optional<Tracked> counted = bearSelected(scan);
    bearCompanion(run_, scan, aimOf(asked_, statement_));
    Evaluator evaluator = evaluatorOf(scan);
    evaluator.takesOrder = false;
    std::vector<ResultRow> results = evaluator.resultsOf(statement_.query);
    if (results.size() > 1) throw SqlError{severalRows};
    if (results.empty()) {
      answer_.status = "100";
      return;
    }
    for (size_t at = 0; counted && at < receivers_.size(); ++at) {
      Datum& value = results.front().values[at];
      if (statement_.query.items[at].value.name == "COUNT" && value.units.value == counted->value)
        value.units = *counted;
    }
    answer_.warnings = evaluator.warnings;
    deliver(results.front());
  }

  void open() {
    constexpr int alreadyOpen = -502;
    std::map<uint32_t, Cursor>& cursors = run_.seam.tables.cursors;
    if (cursors.contains(statement_.cursor.value_or(0))) throw SqlError{alreadyOpen};
    Cursor cursor{start()};
    sql::inEachQuery(statement_.query, [&](const sql::Query& query) {
      for (const sql::Source& source : query.from) {
        if (source.table && asked_.wish != nullptr)
          cursor.view[source.table] = stateOf(run_, source.table).current;
      }
    });
    try {
      Evaluator evaluator = evaluatorOf(cursor.scan);
      cursor.results = evaluator.resultsOf(statement_.query);
      cursor.hasWarning = evaluator.warnings != 0;
    } catch (const SqlError& error) {
      throw SqlError{
          0, error.code == 0
                 ? error.reason
                 : "it is not known whether OPEN or FETCH meets the error in a cursor's row"};
    }
    cursors.emplace(statement_.cursor.value_or(0), std::move(cursor));
  }

  /// A new row must leave those that were fetched as they are.
  void bearFetched(Cursor& cursor) {
    const sql::Statement& declared = *cursor.scan.statement;
    const sql::Query& query = declared.query;
    const bool isPlain = declared.slots == 1 && !query.isGrouped && !query.isDistinct;
    if (cursor.next >= std::min(query.most, isPlain ? SIZE_MAX : mostJoinedRows)) return;
    const ResultRow* last = cursor.results.empty() ? nullptr : &cursor.results.back();
    const auto resultsWith = [&](const TableView& added) {
      Evaluator evaluator(run_, cursor.scan);
      evaluator.view = &cursor.view;
      evaluator.added = added;
      return evaluator.resultsOf(query);
    };
    const auto keepsFetched = [&](Birth& birth) {
      const std::vector<ResultRow> all = resultsWith(birth.evaluator().added);
      return all.size() >= cursor.next &&
             std::ranges::equal(std::span(all).first(cursor.next),
                                std::span(cursor.results).first(cursor.next), {}, &ResultRow::rows,
                                &ResultRow::rows);
    };
    const auto accepts = [&](Birth& birth) {
      return (last == nullptr || birth.follow(query, *last)) && (isPlain || keepsFetched(birth));
    };
    const auto show = [&](const TableView& born) {
      for (const auto& [table, rows] : born)
        std::ranges::copy(rows, std::back_inserter(cursor.view[table]));
      return !born.empty();
    };
    const WantedMatch wanted{wishedValues(), static_cast<uint32_t>(cursor.next),
                             nearnessOf(asked_, declared), accepts};
    // HAVING can ask for several rows of a group.
    for (int row = 0; row < (query.isGrouped ? 3 : 1) && cursor.next == cursor.results.size();
         ++row) {
      const TableView born = bearMatch(run_, cursor.scan, wanted);
      if (!show(born)) return;
      if (isPlain) {
        Evaluator evaluator(run_, cursor.scan);
        ResultRow result = evaluator.resultOf(query, {born.at(query.from.front().table).front()});
        if (last != nullptr && evaluator.orderOf(query, *last, result) == 0)
          run_.outcome.leavesOrderOpen = true;
        cursor.results.push_back(std::move(result));
      } else {
        cursor.results = resultsWith({});
        last = cursor.results.empty() ? nullptr : &cursor.results.back();
      }
    }
    const std::optional<Nearness> aim = aimOf(asked_, declared);
    if (aim && takesCompanion(declared, *aim) &&
        cursor.next < std::min(cursor.results.size(), mostJoinedRows) &&
        show(
            bearCompanion(run_, cursor.scan, cursor.results.back().rows,
                          {.serial = wanted.serial + 1, .nearness = aim, .accepts = keepsFetched})))
      cursor.results = resultsWith({});
  }

  /// A row that FETCH FIRST leaves out, since it comes after the last of the cursor.
  void bearLeftOut(const Cursor& cursor) {
    const sql::Query& query = cursor.scan.statement->query;
    const auto isBehind = [&](Birth& birth) {
      Evaluator& evaluator = birth.evaluator();
      return birth.follow(query, cursor.results.back()) &&
             evaluator.orderOf(query, cursor.results.back(),
                               evaluator.resultOf(query, birth.match())) < 0;
    };
    if (!query.order.empty() && !query.isGrouped && !cursor.results.empty())
      bearMatch(run_, cursor.scan,
                {.serial = static_cast<uint32_t>(cursor.next), .accepts = isBehind});
  }

  void fetch(Cursor& cursor) {
    receivers_.resize(cursor.scan.statement->query.items.size());

    if (cursor.next == cursor.results.size() && !cursor.hasEnded && asked_.wish != nullptr) {
      if (cursor.next == cursor.scan.statement->query.most) bearLeftOut(cursor);
      if (asked_.wishesSuccess()) bearFetched(cursor);
    }
    if (cursor.hasWarning && std::ranges::any_of(asked_.port.statuses, &program::Status::warnings))
      throw SqlError{0, "it is not known whether OPEN or FETCH has the warning of a cursor's row"};
    cursor.isOnRow = cursor.next < cursor.results.size();
    if (!cursor.isOnRow) {
      cursor.hasEnded = true;
      answer_.status = "100";
      return;
    }
    const ResultRow& result = cursor.results[cursor.next++];
    const std::vector<sql::Source>& sources = cursor.scan.statement->query.from;
    for (size_t at = 0; at < result.rows.size(); ++at) {
      const RowRef& row = result.rows[at];
      if (row && tableOf(run_, sources[at].table).record.isChanged &&
          currentRow(run_, sources[at].table, row->id) != row)
        throw SqlError{
            0,
            "Db2 does not say whether a cursor sees a change to a row that it has not fetched yet"};
    }
    deliver(result);
  }

  Extent numberFor(const Datum& value, const storage::Format& format, bool hasIndicator) {
    constexpr int outOfRange = -304;
    const Tracked units = unitsAtScale(convertedTo(run_, value, sql::Kind::Number), format.scale);
    const storage::UnitRange range = storage::servedRange(format);
    if (!run_.decide(Assumption::Fits, within(units, range.low, range.high)))
      throw SqlError{hasIndicator ? 0 : outOfRange,
                     "a number too large for a host variable with an indicator is not modelled"};
    const Extent extent = reserve(run_, format.size);
    storage::encodeNumber(format, run_.dialect(), units.value, run_.memory.overwrite(extent));
    if (units.isSymbolic()) run_.memory.shadow(extent.address, {&format, units});
    return extent;
  }

  Extent textFor(const Datum& value, uint32_t room, bool isVarying) {
    constexpr uint32_t shortestTimestamp = 19;
    Datum text = convertedTo(run_, value, sql::Kind::Text);
    if (text.extent.size > room && isMoment(value.kind)) {
      if (value.kind != sql::Kind::Timestamp || room < shortestTimestamp)
        throw SqlError{0, "a host variable that is too short for a date or time is not modelled"};
      text = partOf(text, 0, room);
    }
    if (trimmed(run_, text).extent.size > room) {
      answer_.warnings |= 1U << program::truncationWarning;
      return keep(run_, textOf(text), text.extent.size);
    }
    return keep(run_, textOf(text), isVarying ? std::min(room, text.extent.size) : room);
  }

  void deliver(const ResultRow& result) {
    constexpr int nullWithoutIndicator = -305;
    for (size_t at = 0; at < receivers_.size(); ++at) {
      const program::Parameter& parameter = asked_.request.parameters[receivers_[at]];
      const std::optional<uint32_t> member = asked_.wiring.receives[receivers_[at]];
      const Datum& value = result.values[at];
      if (!parameter.indicator && run_.decide(Assumption::Chosen, value.isNull))
        throw SqlError{nullWithoutIndicator};
      if (!member) continue;
      const storage::Format& format =
          run_.program.formats[formatOfMember(run_, asked_.port.receives[*member])];
      if (value.kind == sql::Kind::Unknown && !value.isNull.isTrue())
        throw SqlError{0, "SQL that reads a value which Db2 generates is not modelled"};
      const Extent extent = value.isNull.isTrue() ? keep(run_, {"", {}}, format.size)
                            : format.isNumeric()
                                ? numberFor(value, format, bool(parameter.indicator))
                                : textFor(value, format.size, bool(parameter.lengthOut));
      if (!value.isSet) run_.memory.mark(extent, false);
      answer_.deliveries.push_back(
          {*member, 0, heldOf(run_, extent), parameter.indicator ? value.isNull : 0});
      answer_.deliveries.back().bytes.layout = 0;
    }
  }

  Run& run_;
  const TableRequest& asked_;
  const sql::Statement& statement_;
  std::vector<uint32_t> receivers_;  ///< Those past the last value of a query get nothing.
  TableAnswer answer_;
};

}  // namespace

TurnedSide turnedSideOf(const Run& run) {
  return std::get<program::Effect>(run.program.instructions[run.outcome.at].operation).turnedSide;
}

std::optional<Nearness> aimOf(const TableRequest& asked, const sql::Statement& statement) {
  const TurnedSide aim = asked.wish != nullptr ? asked.wish->status->aim : std::nullopt;
  // The statements of one port share its statuses.
  if (!aim || aim->first >= statement.atoms.size() ||
      (statement.atoms[aim->first].sidesTaken >> aim->second & 1) == 0)
    return std::nullopt;
  return Nearness{aim->first, static_cast<sql::Side>(aim->second)};
}

std::optional<Nearness> nearnessOf(const TableRequest& asked, const sql::Statement& statement) {
  const std::optional<Nearness> aim = aimOf(asked, statement);
  return aim && takesCompanion(statement, *aim) ? std::nullopt : aim;
}

TableAnswer executeSql(Run& run, const TableRequest& asked) {
  return Execution(run, asked).execute();
}

}  // namespace cobeq::machine
