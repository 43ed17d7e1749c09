#include "database/stores.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/leeway.hpp"
#include "cobeq/target/mappings.hpp"
#include "database/own_sql.hpp"

namespace cobeq::target {
namespace {

using formats::Placed;

/// The one that is spelled so; else the only one that is but for case, hyphens and underscores.
std::optional<size_t> positionAmong(const std::vector<std::string>& names,
                                    const std::string& name) {
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return exact - names.begin();
  if (std::ranges::count(names, plainHeading(name), plainHeading) != 1) return std::nullopt;
  return std::ranges::find(names, plainHeading(name), plainHeading) - names.begin();
}

std::string adviceAmong(const std::string& name, const std::vector<std::string>& names) {
  const auto near = nearestName(name, names);
  return near ? fmt::format("did you mean `{}`?", *near) : "use one of " + fewOf(names, 20);
}

void addField(DataStore& store, StoredField field) {
  if (std::ranges::count(store.fields, field.key, &StoredField::key) == 0)
    store.fields.push_back(std::move(field));
}

void addDescribedFields(const formats::Suite& suite, const Mappings& mappings, DataStore& store) {
  const std::string prefix = store.name + ".";
  for (const formats::FieldRecord& field : suite.recordFields) {
    if (!field.key.starts_with(prefix)) continue;
    const std::span<const MappedKey> keys = mappings.keys();
    const auto mapping = std::ranges::find_if(keys, [&](const MappedKey& key) {
      return key.form && std::ranges::count(key.fields, field.key, &formats::FieldRecord::key) > 0;
    });
    const bool isMapped = mapping != keys.end();
    addField(store, {.key = (isMapped ? mapping->key : field.key).substr(prefix.size()),
                     .isNumber = !isMapped && field.kind == formats::FieldKind::Number,
                     .isMapped = isMapped,
                     .isMasked = isMasked(suite.normalisations, field.key),
                     .isTimestamp = field.usage.starts_with("TIMESTAMP")});
  }
}

/// The fixtures name the stores, and in a suite that was written by hand their fields too.
void addStoresIn(const formats::Object& values, const std::string& kind, bool isExpected,
                 const formats::Suite& suite, const Mappings& mappings,
                 std::vector<DataStore>& stores) {
  for (const auto& [name, rows] : memberAs<formats::Object>(values, kind)) {
    auto store = std::ranges::find_if(stores, [&, &name = name](const auto& one) {
      return one.kind == kind && one.name == name;
    });
    if (store == stores.end()) {
      store = stores.insert(store, {kind, name});
      addDescribedFields(suite, mappings, *store);
    }
    store->isWritten = store->isWritten || isExpected;
    for (const formats::Value& row : recordsOf(values, kind, name)) {
      if (!row.as<formats::Object>() || hexDigitsOf(row)) continue;
      for (const auto& member : *row.as<formats::Object>()) {
        if (member.first.starts_with('$') && member.first != "$key") continue;
        addField(*store, {.key = member.first,
                          .isMasked = isMasked(suite.normalisations, name + "." + member.first)});
      }
    }
  }
}

void addTables(DataStore& store) {
  std::vector<Placed>& tables = store.tables = store.wanted.tables;
  for (Placed statement : store.wanted.inserts) {
    statement.text = changeIn(statement).table;
    tables.push_back(std::move(statement));
  }
  if (tables.empty()) {
    tables.push_back(store.wanted.name);
    tables.back().text = store.name;
    std::ranges::replace(tables.back().text, '-', '_');
  }
  for (const Placed& table : tables) {
    if (isTableName(table.text)) continue;
    throw InputError({errorAt(table, fmt::format("`{}` is no name of a table", table.text),
                              fmt::format(R"(under [database.{}], write table = "name", )"
                                          R"("schema.name" or '"Any Name"')",
                                          store.name))});
  }
}

/// Fits one store, and gathers its mistakes.
class SchemaFitter {
 public:
  SchemaFitter(Connection& connection, DataStore& store, Diagnostics& errors)
      : connection_(connection),
        store_(store),
        errors_(errors),
        keys_(mapped(store.fields, &StoredField::key)) {}

  void fit() {
    const formats::WantedStore& wanted = store_.wanted;
    for (const formats::WantedColumn& one : wanted.columns) {
      if (const auto at = fieldNamed(one.field, one.field.text)) chosen_[keys_[*at]] = one.column;
    }
    const Placed& table = store_.tables.front();
    const std::string whole = "SELECT * FROM " + table.text;
    store_.query = wanted.select ? queryIn(*wanted.select).pieces.front() : whole;
    const std::vector<std::string> columns = columnsOf(store_.query, wanted.select.value_or(table));
    for (const StoredField& field : store_.fields) {
      if (const auto at = columnFor(field, columns, wanted.select.value_or(table)))
        store_.results.emplace_back(field, *at);
    }
    for (const Placed& statement : wanted.inserts) addOwnInsertion(statement);
    if (wanted.inserts.empty())
      addInsertion(table, wanted.select ? columnsOf(whole, table) : columns);
  }

 private:
  void fail(const Placed& where, std::string message, std::string advice) {
    if (std::ranges::count(errors_, message, &Diagnostic::message) == 0)
      errors_.push_back(errorAt(where, std::move(message), std::move(advice)));
  }

  std::optional<size_t> fieldNamed(const Placed& where, const std::string& name) {
    const std::optional<size_t> at = positionAmong(keys_, name);
    if (!at)
      fail(where, fmt::format("`{}` is no field of {}", name, store_.name),
           adviceAmong(name, keys_));
    return at;
  }

  std::vector<std::string> columnsOf(const std::string& query, const Placed& place) {
    try {
      const SqlRows result = connection_.execute(query, {}, 0);
      connection_.rollBack();
      return mapped(result.columns, [](const auto& column) { return column.first; });
    } catch (const SqlError& error) {
      throw InputError(
          {errorAt(place, fmt::format("cannot read {}: {}", store_.name, inOneLine(error)))});
    }
  }

  /// A field that is expected needs a column or a mask, or nothing would compare it.
  std::optional<size_t> columnFor(const StoredField& field, const std::vector<std::string>& columns,
                                  const Placed& place) {
    const auto chosen = chosen_.find(field.key);
    if (chosen != chosen_.end() && !chosen->second.text.empty()) {
      const Placed& column = chosen->second;
      const std::optional<size_t> at = positionAmong(columns, column.text);
      if (!at) {
        fail(column, fmt::format("the service has no column `{}` for {}", column.text, store_.name),
             adviceAmong(column.text, columns));
      }
      return at;
    }
    const bool isDropped = chosen != chosen_.end();
    const std::optional<size_t> at = isDropped ? std::nullopt : positionAmong(columns, field.key);
    if (at || field.isMasked || field.key.starts_with("FILLER(")) return at;
    const std::string name = fmt::format("{}.{}", store_.name, field.key);
    if (!isDropped) {
      fail(place, fmt::format("the service has no column for {}", name),
           fmt::format(R"(it has {}; under [database.{}], write columns = {{ "{}" = "name" }}, or )"
                       "false if it keeps no such value",
                       fewOf(columns, 20), store_.name, field.key));
    } else if (store_.isWritten) {
      fail(chosen->second,
           fmt::format("the fixtures expect {}, and the service does not keep it", name),
           "add a normalisation that masks it, with the reason");
    }
    return std::nullopt;
  }

  void addOwnInsertion(const Placed& statement) {
    const OwnSql sql = changeIn(statement);
    Insertion& insertion = store_.insertions.emplace_back(Insertion{statement, sql.pieces.front()});
    for (size_t at = 0; at < sql.names.size(); ++at) {
      const std::optional<size_t> field = fieldNamed(statement, sql.names[at]);
      if (!field) continue;
      // PostgreSQL would take the parameter of `? * 100` for an integer.
      const bool isCast = store_.fields[*field].isNumber && connection_.isPostgres();
      insertion.sql += (isCast ? "CAST(? AS numeric)" : "?") + sql.pieces[at + 1];
      insertion.values.push_back(store_.fields[*field]);
    }
  }

  void addInsertion(const Placed& table, const std::vector<std::string>& columns) {
    Insertion& insertion = store_.insertions.emplace_back(Insertion{table});
    std::vector<std::string> names;
    for (const StoredField& field : store_.fields) {
      const std::optional<size_t> at = columnFor(field, columns, table);
      if (!at) continue;
      names.push_back(connection_.quoted(columns[*at]));
      insertion.values.push_back(field);
    }
    insertion.sql = fmt::format("INSERT INTO {} ({}) VALUES ({})", table.text, join(names, ", "),
                                join(std::vector<std::string>(names.size(), "?"), ", "));
  }

  Connection& connection_;
  DataStore& store_;
  Diagnostics& errors_;
  std::vector<std::string> keys_;
  std::map<std::string, Placed> chosen_;  ///< The configuration's column for a field.
};

}  // namespace

std::vector<DataStore> storesOf(const DatabaseOptions& options, const formats::Suite& suite) {
  const Mappings mappings(suite);
  std::vector<DataStore> stores;
  for (const formats::Fixture& fixture : suite.fixtures) {
    const formats::Object given = mappings.toService(fixture.given);
    const formats::Object expect = mappings.expectedOfService(fixture.expect);
    for (const std::string kind : {"$tables", "$files"}) {
      if (kind == "$files" && !options.holdsFiles) continue;
      addStoresIn(given, kind, false, suite, mappings, stores);
      addStoresIn(expect, kind, true, suite, mappings, stores);
    }
  }
  const auto rankOf = [&](const DataStore& store) {
    return std::ranges::find(options.stores, upperCase(store.name),
                             [](const auto& one) { return upperCase(one.name.text); });
  };
  std::ranges::stable_sort(stores, {}, rankOf);
  for (DataStore& store : stores) {
    if (rankOf(store) != options.stores.end()) store.wanted = *rankOf(store);
  }
  std::erase_if(stores, [&](const DataStore& store) { return !store.wanted.isInDatabase; });
  std::ranges::for_each(stores, addTables);
  return stores;
}

void fitToSchema(Connection& connection, std::vector<DataStore>& stores) {
  Diagnostics errors;
  for (DataStore& store : stores) SchemaFitter(connection, store, errors).fit();
  if (!errors.empty()) throw InputError(std::move(errors));
}

std::string noteOn(const DataStore& store) {
  std::vector<std::string> renamed;
  for (const auto& [field, column] : store.wanted.columns)
    renamed.push_back(
        fmt::format("{} {}", field.text, column.text.empty() ? "left out" : "as " + column.text));
  return fmt::format(
      "{} was read from the service's database, {}{}.", store.name,
      store.wanted.select
          ? fmt::format("by `{}`", join(splitWords(store.wanted.select->text, " \t\r\n"), " "))
          : "table " + store.tables.front().text,
      renamed.empty() ? "" : ", with " + join(renamed, ", "));
}

std::string inOneLine(const SqlError& error) {
  std::string line = error.message.substr(0, error.message.find('\n'));
  if (line.ends_with(';')) line.pop_back();
  return convertEncoding(line, "UTF-8", "UTF-8").value_or("SQLSTATE " + error.state);
}

}  // namespace cobeq::target
