#include "postgres/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "postgres/cells.hpp"

namespace cobeq::harness::postgres {
namespace {

using analysis::Table;
using analysis::TableColumn;
using analysis::sql::Kind;

/// Db2 computes with a SMALLINT as with an INTEGER. A trigger holds a VARCHAR to its length.
std::string typeOfColumn(const TableColumn& column) {
  const program::Column& type = column.type;
  if (column.kind == Kind::Unknown || column.isVarying()) return "bpchar";
  if (column.kind == Kind::Text) return fmt::format("char({})", type.length);
  if (type.name == "DECIMAL") return fmt::format("numeric({}, {})", type.length, type.scale);
  return type.name == "SMALLINT" ? "integer" : type.name;
}

std::string defaultOfColumn(const formats::ColumnRecord& record, const TableColumn& column,
                            const storage::Dialect& dialect) {
  const std::string& fallback = record.fallback;
  if (fallback == "NULL" || column.kind == Kind::Unknown) return "NULL";
  if (Decimal::parse(fallback)) return fallback;
  if (fallback.starts_with('\'')) {
    const std::string text = analysis::sql::tokensOf(fallback).front().text;
    return quotedText(dialect.codePage.encode(text).value_or("")) + "::bpchar";
  }
  std::string plain = isMoment(column.kind)       ? "\"CURRENT_" + column.type.name + "\"()"
                      : column.kind == Kind::Text ? "''::bpchar"
                                                  : "0";
  if (fallback == "DEFAULT") return plain;
  // A key is unlikely to be negative.
  if (column.kind == Kind::Number) {
    plain = fmt::format("-(nextval('stand_ins') % 1e{})",
                        std::min(column.type.length - column.type.scale, 4));
  }
  return fmt::format("stand_in({}, {})", quotedText(record.name), plain);
}

std::string columnListOf(const Table& table, const std::vector<uint32_t>& columns) {
  return join(
      mapped(columns, [&](uint32_t at) { return quotedName(table.record.columns[at].name); }),
      ", ");
}

bool isReferred(const analysis::Ports& ports, analysis::TableId id,
                const std::vector<uint32_t>& key) {
  return std::ranges::any_of(ports.tables, [&](const Table& child) {
    return std::ranges::any_of(child.references, [&](const analysis::ParentLink& link) {
      return link.parent == id && std::ranges::is_permutation(link.parentColumns, key);
    });
  });
}

std::string creationOf(const analysis::Decision& decision, analysis::TableId id) {
  const Table& table = decision.ports->tables[id];
  std::vector<std::string> elements;
  std::string fittings;
  for (size_t at = 0; at < table.columns.size(); ++at) {
    const formats::ColumnRecord& record = table.record.columns[at];
    const TableColumn& column = table.columns[at];
    const std::string name = quotedName(record.name);
    elements.push_back(
        fmt::format("{} {} DEFAULT {}{}", name, typeOfColumn(column),
                    defaultOfColumn(record, column, decision.program->dialect()),
                    record.isNullable || column.kind == Kind::Unknown ? "" : " NOT NULL"));
    if (column.type.name == "SMALLINT")
      elements.push_back(fmt::format("CHECK ({} BETWEEN -32768 AND 32767)", name));
    if (column.isVarying() && column.kind == Kind::Text)
      fittings += fmt::format("NEW.{0} = fitted(NEW.{0}, {1}); ", name, column.type.length);
  }
  // Db2 checks a key when the statement is done, which PostgreSQL cannot do for a parent's.
  for (const std::vector<uint32_t>& key : table.keys) {
    elements.push_back(fmt::format("UNIQUE NULLS NOT DISTINCT ({}){}", columnListOf(table, key),
                                   isReferred(*decision.ports, id, key) ? "" : " DEFERRABLE"));
  }
  const std::string name = quotedName(table.record.name);
  std::string text = fmt::format("CREATE TEMP TABLE {} ({});", name, join(elements, ", "));
  if (fittings.empty()) return text;
  return text + fmt::format(
                    "CREATE FUNCTION pg_temp.{0}() RETURNS trigger LANGUAGE plpgsql AS {1};"
                    "CREATE TRIGGER fitting BEFORE INSERT OR UPDATE ON {0} FOR EACH ROW "
                    "EXECUTE FUNCTION pg_temp.{0}();",
                    name, quotedText("BEGIN " + fittings + "RETURN NEW; END"));
}

std::string foreignKeyOf(const Table& table, const analysis::ParentLink& link,
                         const Table& parent) {
  std::vector<uint32_t> nullable = link.columns;
  std::erase_if(nullable, [&](uint32_t at) { return !table.record.columns[at].isNullable; });
  const std::string action = link.onDelete == "CASCADE" ? "CASCADE"
                             : link.onDelete == "SET NULL" && !nullable.empty()
                                 ? "SET NULL (" + columnListOf(table, nullable) + ")"
                                 : "RESTRICT";
  return fmt::format("ALTER TABLE {} ADD FOREIGN KEY ({}) REFERENCES {} ({}) ON DELETE {};",
                     quotedName(table.record.name), columnListOf(table, link.columns),
                     quotedName(parent.record.name), columnListOf(parent, link.parentColumns),
                     action);
}

/// Without the trailing spaces, which a row of the model does not keep.
Cell cellOfColumn(const analysis::Decision& decision, const TableColumn& column,
                  const analysis::Buffer& buffer) {
  if (column.kind == Kind::Unknown) return std::nullopt;
  const program::Program& program = *decision.program;
  const Cell cell = cellOf(buffer, program.formats[column.format], program.dialect());
  return cell ? Cell(trimTrailingSpaces(*cell)) : cell;
}

std::string elementOfArray(Cell cell) {
  if (!cell) return "NULL";
  replaceAll(*cell, "\\", "\\\\");
  replaceAll(*cell, "\"", "\\\"");
  return '"' + *cell + '"';
}

/// A row of the model, with the columns whose values it does not know.
struct KnownRow {
  Cells cells;
  std::vector<size_t> open;

  bool matches(Cells other) const {
    for (const size_t at : open) other[at] = cells[at];
    return other == cells;
  }
};

}  // namespace

std::string definitionsOf(const analysis::Decision& decision) {
  const auto& tables = decision.ports->tables;
  std::string creations;
  std::string links;
  for (const analysis::TableId id : tables.ids()) {
    if (tables[id].record.isFile) continue;
    creations += creationOf(decision, id);
    for (const analysis::ParentLink& link : tables[id].references)
      links += foreignKeyOf(tables[id], link, tables[link.parent]);
  }
  return creations + links;
}

std::string tableListOf(const analysis::Ports& ports) {
  std::vector<std::string> names;
  for (const Table& table : ports.tables) {
    if (!table.record.isFile) names.push_back(quotedName(table.record.name));
  }
  return join(names, ", ");
}

std::string loadingStatementOf(const analysis::Ports& ports) {
  std::string text = "WITH nothing AS (SELECT)";
  size_t values = 0;
  for (const analysis::TableId id : ports.tables.ids()) {
    const Table& table = ports.tables[id];
    if (table.record.isFile) continue;
    std::vector<std::string> arrays = mapped(table.columns, [&](const TableColumn& column) {
      return fmt::format("${}::{}[]", ++values, column.kind == Kind::Number ? "numeric" : "bpchar");
    });
    // A table that is only counted has no column.
    const bool isBare = arrays.empty();
    if (isBare) arrays.push_back(fmt::format("${}::bpchar[]", ++values));
    text += fmt::format(", t{} AS (INSERT INTO {} SELECT {} FROM unnest({}))", id.index,
                        quotedName(table.record.name), isBare ? "" : "*", join(arrays, ", "));
  }
  return text + " SELECT";
}

Cells loadedValuesOf(const analysis::Decision& decision,
                     const Store<analysis::TableId, std::vector<analysis::Row>>& tables) {
  Cells arrays;
  for (const analysis::TableId id : tables.ids()) {
    const Table& table = decision.ports->tables[id];
    if (table.record.isFile) continue;
    for (size_t at = 0; at < std::max<size_t>(table.columns.size(), 1); ++at) {
      const auto element = [&](const analysis::Row& row) {
        return elementOfArray(
            table.columns.empty() ? Cell() : cellOfColumn(decision, table.columns[at], row[at]));
      };
      arrays.emplace_back("{" + join(mapped(tables[id], element), ",") + "}");
    }
  }
  return arrays;
}

std::string differenceOfRows(const analysis::Decision& decision, const Table& table,
                             const std::vector<analysis::Row>& model, Rows real) {
  respellMoments(real);
  std::multiset<Cells> left;
  for (Cells& cells : real.all) {
    for (Cell& cell : cells) cell = cell ? Cell(trimTrailingSpaces(*cell)) : cell;
    left.insert(std::move(cells));
  }
  std::vector<KnownRow> known = mapped(model, [&](const analysis::Row& row) {
    KnownRow own;
    for (size_t at = 0; at < row.size(); ++at) {
      const bool isSet = isWhollySet(row[at]);
      if (!isSet) own.open.push_back(at);
      own.cells.push_back(isSet ? cellOfColumn(decision, table.columns[at], row[at]) : "?");
    }
    return own;
  });
  std::ranges::stable_sort(known, {}, [](const KnownRow& row) { return row.open.size(); });
  std::vector<std::string> lacking;
  for (const KnownRow& row : known) {
    const auto found =
        row.open.empty()
            ? left.find(row.cells)
            : std::ranges::find_if(left, [&](const Cells& one) { return row.matches(one); });
    found != left.end() ? static_cast<void>(left.erase(found))
                        : lacking.push_back(wordsOfCells(row.cells));
  }
  if (left.empty() && lacking.empty()) return "";
  const auto words = [](const std::vector<std::string>& rows) {
    return rows.empty() ? "no such row" : fewOf(rows, 2);
  };
  return fmt::format("at the end PostgreSQL has {} in {}, where the model has {}",
                     words(mapped(left, wordsOfCells)), table.record.name, words(lacking));
}

}  // namespace cobeq::harness::postgres
