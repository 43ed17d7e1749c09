#include "codec/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::analysis {
namespace {

using formats::Value;

Field fieldOfColumn(const Decision& decision, const TableColumn& column) {
  return decision.ports->shapes[column.shape].layouts.front().parts.front().field;
}

/// A value that is left out is null if it can be, and else zero, spaces or the first moment.
Buffer cellIn(const Decision& decision, const Table& table, size_t at, const Value* value,
              const std::string& path) {
  const program::Program& program = *decision.program;
  const TableColumn& column = table.columns[at];
  const bool isNullable = table.record.columns[at].isNullable;
  if (column.kind == sql::Kind::Unknown) return {.isNull = true};
  Field field = fieldOfColumn(decision, column);
  field.key = path;
  if (value == nullptr ? isNullable : value->as<std::monostate>() != nullptr) {
    if (!isNullable && !table.record.columns[at].isInferred)
      throw Refusal{path + " is null, but its column is NOT NULL"};
    return {.isNull = true};
  }
  Value own = value != nullptr                   ? *value
              : column.kind == sql::Kind::Number ? formats::number(0)
                                                 : formats::text("");
  if (isMoment(column.kind)) {
    const auto* text = own.as<std::string>();
    const auto moment = momentOf(column.kind, text != nullptr ? *text : "");
    if (moment.index() != 0) {
      throw Refusal{fmt::format("{} is {}, and must be a {} as ISO 8601 writes it", path,
                                value != nullptr ? formats::toJsonLine(own) : "missing",
                                lowerCase(column.type.name))};
    }
    own = formats::text(std::get<0>(moment));
  }
  auto bytes = encode(program, field, own);
  if (auto* error = std::get_if<FieldError>(&bytes)) throw Refusal{std::move(error->message)};
  const storage::Format& format = program.formats[column.format];
  if (format.isNumeric() &&
      !storage::decodeNumber(format, program.dialect(), std::get<0>(bytes)).valid)
    throw Refusal{path + " must be a number"};
  return {std::get<0>(std::move(bytes))};
}

Row rowIn(const Decision& decision, const Table& table, const Value& value,
          const std::string& path) {
  const auto* members = value.as<formats::Object>();
  if (members == nullptr) throw Refusal{path + " must be an object of columns"};
  const std::vector<formats::ColumnRecord>& columns = table.record.columns;
  std::vector<const Value*> values(columns.size());
  for (const auto& [key, one] : *members) {
    const auto column = std::ranges::find(columns, upperCase(key), &formats::ColumnRecord::name);
    if (column == columns.end())
      throw Refusal{path + ": " +
                    unknownName("column", key, mapped(columns, &formats::ColumnRecord::name))};
    values[column - columns.begin()] = &one;
  }
  Row row;
  for (size_t at = 0; at < columns.size(); ++at)
    row.push_back(cellIn(decision, table, at, values[at], path + "." + columns[at].name));
  return row;
}

template <class KeyOf>
void checkUnique(const std::vector<Row>& rows, const std::string& path, const KeyOf& keyOf) {
  std::map<storage::Bytes, size_t> positions;
  for (size_t at = 0; at < rows.size(); ++at) {
    const auto [known, isNew] = positions.emplace(keyOf(rows[at]), at);
    if (isNew) continue;
    throw Refusal{fmt::format("{0}[{1}] and {0}[{2}] have the same key; give each its own", path,
                              known->second, at)};
  }
}

Value valueOfRow(const Decision& decision, const Table& table, const Row& row, bool isGiven,
                 std::vector<std::string>& unset) {
  if (table.record.isFile) {
    const Shape& shape = decision.ports->shapes[table.columns.front().shape];
    Buffer record = row.front();
    if (isGiven) record.isSet.clear();
    return valueOf(*decision.program, shape, layoutFor(decision, shape, record, {}), record,
                   isGiven, unset);
  }
  formats::Object members;
  for (size_t at = 0; at < row.size(); ++at) {
    const std::string& name = table.record.columns[at].name;
    if (table.columns[at].kind == sql::Kind::Unknown) continue;
    if (isGiven || isAllSet(row[at], 0, row[at].isSet.size())) {
      members.emplace_back(name, valueOf(decision, table.columns[at], row[at]));
    } else {
      unset.push_back(name);
    }
  }
  return {std::move(members)};
}

}  // namespace

Value valueOf(const Decision& decision, const TableColumn& column, const Buffer& cell) {
  if (cell.isNull) return {};
  if (!isMoment(column.kind))
    return decode(*decision.program, fieldOfColumn(decision, column), cell.bytes);
  std::string text = decision.program->dialect().codePage.decode(cell.bytes);
  const size_t time =
      column.kind == sql::Kind::Time ? 0 : shapeOfMoment(sql::Kind::Date).size() + 1;
  if (column.kind != sql::Kind::Date) text[time + 2] = text[time + 5] = ':';
  if (column.kind == sql::Kind::Timestamp) text[time - 1] = 'T';
  return formats::text(std::move(text));
}

TableId tableNamed(const Decision& decision, const std::string& name, bool isFile) {
  for (const TableId id : decision.ports->tables.ids()) {
    const formats::TableRecord& table = decision.ports->tables[id].record;
    if (table.isFile == isFile && upperCase(table.name) == upperCase(name)) return id;
  }
  return {};
}

std::vector<Row> rowsIn(const Decision& decision, TableId id, const Value& list) {
  const Table& table = decision.ports->tables[id];
  const formats::TableRecord& record = table.record;
  const std::string path = (record.isFile ? "$files." : "$tables.") + record.name;
  if (list.as<formats::List>() == nullptr) throw Refusal{path + " must be a list"};
  std::vector<Row> rows;
  for (const Value& one : *list.as<formats::List>()) {
    const std::string place = fmt::format("{}[{}]", path, rows.size());
    if (!record.isFile) {
      rows.push_back(rowIn(decision, table, one, place));
      continue;
    }
    rows.push_back({bufferOf(*decision.program, decision.ports->shapes[table.columns.front().shape],
                             one, place)});
    if (rows.back().front().bytes.size() < record.keyOffset + record.keyLength)
      throw Refusal{place + " is too short to hold its key"};
  }
  for (const std::vector<uint32_t>& key : table.keys) {
    checkUnique(rows, path, [&](const Row& row) {
      storage::Bytes bytes;
      for (const uint32_t column : key)
        bytes += (row[column].isNull ? "-" : "+") + row[column].bytes;
      return bytes;
    });
  }
  if (!record.isFile) return rows;
  const auto keyOf = [&](const Row& row) {
    return row.front().bytes.substr(record.keyOffset, record.keyLength);
  };
  checkUnique(rows, path, keyOf);
  std::ranges::sort(rows, {}, keyOf);
  return rows;
}

void addTableRows(const Decision& decision, const Store<TableId, std::vector<Row>>& tables,
                  formats::Object& values, std::vector<std::string>* unset) {
  for (const TableId id : tables.ids()) {
    const Table& table = decision.ports->tables[id];
    if (unset != nullptr && !table.record.isChanged) continue;
    const std::string key = table.record.isFile ? "$files" : "$tables";
    formats::List rows;
    for (const Row& row : tables[id]) {
      std::vector<std::string> keys;
      rows.push_back(valueOfRow(decision, table, row, unset == nullptr, keys));
      for (size_t at = 0; unset != nullptr && at < keys.size(); ++at)
        unset->push_back(
            fmt::format("{}.{}[{}].{}", key, table.record.name, rows.size() - 1, keys[at]));
    }
    auto all = std::ranges::find(values, key, &formats::Object::value_type::first);
    if (all == values.end()) all = values.emplace(all, key, Value{formats::Object()});
    std::get<formats::Object>(all->second.data)
        .emplace_back(table.record.name, Value{std::move(rows)});
  }
}

}  // namespace cobeq::analysis
