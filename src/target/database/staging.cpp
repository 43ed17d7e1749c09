#include "database/staging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::target {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

/// A service may add rows of its own, such as an audit trail's, but no call adds this many.
constexpr size_t spareRows = 1000;
/// `cobeq` in ASCII.
constexpr std::string_view lockNumber = "427020543345";

SqlValue sqlValueOf(const StoredField& field, const Value* value, const std::string& store) {
  if (value == nullptr || *value == Value()) return {std::nullopt, field.isNumber};
  if (const bool* truth = value->as<bool>()) return {*truth ? "1" : "0"};
  const std::optional<Decimal> number = decimalOf(*value);
  if (number && (field.isNumber || value->as<formats::Number>())) return {number->toString(), true};
  const auto* text = value->as<std::string>();
  if (text == nullptr || text->find('\0') != std::string::npos)
    throw RefusedRow{
        fmt::format("{}.{} has bytes that are no value of a column", store, field.key)};
  std::string spelling = *text;
  if (field.isTimestamp) std::ranges::replace(spelling, 'T', ' ');
  return {std::move(spelling)};
}

Value valueInColumn(const StoredField& field, SqlType type,
                    const std::optional<std::string>& text) {
  if (!text) return {};
  if (type == SqlType::Truth && !field.isNumber) return {isOneOf(lowerCase(*text), "1 t true")};
  const auto number = type == SqlType::Number && (field.isNumber || field.isMapped)
                          ? Decimal::parse(*text)
                          : std::nullopt;
  if (number) return {formats::Number{number->toString()}};
  return formats::text(type == SqlType::PaddedText ? std::string(trimTrailingSpaces(*text))
                                                   : *text);
}

/// Each comes after those that it `needs`, and otherwise they keep their order.
template <class T>
void putParentsFirst(std::vector<T>& all, const auto& needs) {
  for (auto next = all.begin(); next != all.end(); ++next) {
    const auto ready = std::find_if(next, all.end(), [&](const T& one) {
      return std::none_of(next, all.end(),
                          [&](const T& other) { return &one != &other && needs(one, other); });
    });
    if (ready != all.end()) std::rotate(next, ready, ready + 1);
  }
}

}  // namespace

Staging::Staging(const std::string& connectionString, TimeLimit limit,
                 std::vector<DataStore> stores)
    : connection_(connectionString, limit), stores_(std::move(stores)) {
  if (connection_.isPostgres()) {
    connection_.execute("SET TIME ZONE 'UTC'");
    // No fixture's rows need to outlive a crash of the server, and waiting for the disk is slow.
    connection_.execute("SET synchronous_commit = off");
    connection_.commit();
  }
  for (const DataStore& store : stores_) {
    for (const formats::Placed& table : store.tables) {
      if (std::ranges::count(tables_, table.text, &formats::Placed::text) == 0)
        tables_.push_back(table);
    }
  }
  claimTables();
  releaseTables();
  fitToSchema(connection_, stores_);
  orderByForeignKeys();
}

void Staging::orderByForeignKeys() {
  std::map<std::string, std::vector<std::string>> parents;
  for (const formats::Placed& table : tables_)
    parents[table.text] = connection_.parentsOf(table.text);
  connection_.rollBack();
  const auto refersTo = [&](const formats::Placed& one, const formats::Placed& other) {
    return std::ranges::count(parents[one.text], connection_.storedNameOf(other.text)) > 0;
  };
  putParentsFirst(tables_, refersTo);
  putParentsFirst(stores_, [&](const DataStore& one, const DataStore& other) {
    return std::ranges::any_of(one.tables, [&](const formats::Placed& table) {
      return std::ranges::any_of(other.tables,
                                 [&](const auto& its) { return refersTo(table, its); });
    });
  });
}

int64_t Staging::countOf(const std::string& table) {
  const SqlRows result = connection_.execute("SELECT COUNT(*) FROM " + table);
  return parseInteger<int64_t>(result.rows.at(0).at(0).value_or("")).value_or(INT64_MAX);
}

/// In PostgreSQL, runs take turns, and one waits for the cleaning after another that was killed.
void Staging::claimTables() {
  try {
    if (connection_.isPostgres())
      connection_.execute(fmt::format("SELECT pg_advisory_lock({})", lockNumber));
  } catch (const SqlError& error) {
    throw InputError({}, "another cobeq is using the database: " + inOneLine(error),
                     "wait for it, or give each run a database of its own");
  }
  isLocked_ = connection_.isPostgres();
  for (const formats::Placed& table : tables_) {
    int64_t rows = 0;
    try {
      rows = countOf(table.text);
    } catch (const SqlError& error) {
      throw InputError(
          {errorAt(table, fmt::format("cannot read the table {}: {}", table.text, inOneLine(error)),
                   "create it, or say in the configuration's [database] where the "
                   "service keeps these rows")});
    }
    if (rows == 0) continue;
    throw InputError({errorAt(
        table,
        fmt::format(
            "the table {} holds rows that cobeq did not put there ({}), so it is left alone",
            table.text, rows),
        "use a test database whose tables are empty. If this is one, empty the table yourself")});
  }
}

void Staging::releaseTables() {
  connection_.rollBack();
  if (!std::exchange(isLocked_, false)) return;
  connection_.execute(fmt::format("SELECT pg_advisory_unlock({})", lockNumber));
  connection_.rollBack();
}

void Staging::insertRow(const DataStore& store, const Value& row) {
  if (!row.as<Object>() || hexDigitsOf(row) || row.member("$text") || row.member("$length"))
    throw RefusedRow{fmt::format("a record of {} is not a whole set of fields", store.name)};
  for (const Insertion& insertion : store.insertions) {
    try {
      connection_.execute(insertion.sql, mapped(insertion.values, [&](const StoredField& field) {
                            return sqlValueOf(field, row.member(field.key), store.name);
                          }));
    } catch (const SqlError& error) {
      if (error.isOfData()) {
        throw RefusedRow{
            fmt::format("the database refuses a row of {}: {}", store.name, inOneLine(error))};
      }
      throw InputError({errorAt(insertion.place,
                                fmt::format("cannot load {}: {}", store.name, inOneLine(error)))});
    }
  }
}

void Staging::load(const Object& given, const Object& expect) {
  claimTables();
  mostRows_ = spareRows;
  try {
    for (const DataStore& store : stores_) {
      const List& rows = givenRecordsOf(given, store.kind, store.name);
      for (const Value& row : rows) insertRow(store, row);
      mostRows_ +=
          rows.size() * store.insertions.size() + recordsOf(expect, store.kind, store.name).size();
    }
    connection_.commit();
  } catch (const SqlError& error) {
    if (!error.isOfData()) throw;
    releaseTables();
    throw RefusedRow{"the database refuses its rows: " + inOneLine(error)};
  } catch (const RefusedRow&) {
    releaseTables();
    throw;
  }
  isLoaded_ = true;
  before_ = mapped(stores_, [&](const DataStore& store) {
    const bool isExpected = formats::find(memberAs<Object>(expect, store.kind), store.name);
    return isExpected ? std::nullopt : std::optional(rowsOf(store));
  });
  connection_.rollBack();
}

/// In an order that does not depend on the database. A query never commits, whatever it does.
List Staging::rowsOf(const DataStore& store) {
  SqlRows result = connection_.execute(store.query, {}, mostRows_);
  std::ranges::sort(result.rows);
  return mapped(result.rows, [&](const auto& cells) {
    Object row;
    for (const auto& [field, at] : store.results)
      row.emplace_back(field.key, valueInColumn(field, result.columns.at(at).second, cells.at(at)));
    return Value{std::move(row)};
  });
}

Object Staging::unload() {
  std::map<std::string, Object> contents;
  for (size_t at = 0; at < stores_.size(); ++at) {
    List rows = rowsOf(stores_[at]);
    if (before_[at] != rows)
      contents[stores_[at].kind].emplace_back(stores_[at].name, Value{std::move(rows)});
  }
  empty();
  Object all;
  for (auto& [kind, stores] : contents) all.emplace_back(kind, Value{std::move(stores)});
  return all;
}

void Staging::empty() {
  if (!std::exchange(isLoaded_, false)) return;
  const std::string advice = fmt::format("look at the rows of {}, and delete them yourself",
                                         join(mapped(tables_, &formats::Placed::text), ", "));
  try {
    connection_.rollBack();
    const std::vector<int64_t> counts =
        mapped(tables_, [&](const formats::Placed& table) { return countOf(table.text); });
    for (size_t at = tables_.size(); at-- > 0;) {
      // More go than were counted if rows have just come, or if a policy hides them from a query.
      const std::string& table = tables_[at].text;
      const int64_t rows = std::cmp_greater(counts[at], mostRows_)
                               ? counts[at]
                               : connection_.execute("DELETE FROM " + table).changed;
      if (rows <= counts[at] && std::cmp_less_equal(rows, mostRows_)) continue;
      connection_.rollBack();
      throw InputError({},
                       fmt::format("after one fixture the table {} has {} rows, so something else "
                                   "may be using it; no table was emptied",
                                   table, rows),
                       advice);
    }
    connection_.commit();
  } catch (const SqlError& error) {
    throw InputError({}, "cannot empty the tables after a fixture: " + inOneLine(error),
                     advice +
                         ". The service must end its transaction before it answers, and each table "
                         "that it fills must be in `table`");
  }
  releaseTables();
}

}  // namespace cobeq::target
