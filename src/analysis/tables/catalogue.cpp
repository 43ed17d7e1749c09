#include "tables/catalogue.hpp"

#include <algorithm>

namespace cobeq::analysis {

const storage::Format& hostFormatOf(const program::Program& program,
                                    const program::Parameter& parameter) {
  return program.formatOf(parameter.value ? program.exprs[parameter.value].place : parameter.place);
}

TableColumn columnOfType(const std::string& type) {
  constexpr int longestText = 32'767;
  constexpr int mostDigits = 31;
  const std::vector<std::string> words = splitWords(type, "(,) ");
  const auto numberAt = [&](size_t at, int otherwise) {
    return at < words.size() ? parseInteger<int>(words[at]).value_or(-1) : otherwise;
  };
  TableColumn column{{words.empty() ? "" : words.front()}, sql::Kind::Unknown};
  program::Column& own = column.type;
  if (isOneOf(own.name, "CHAR VARCHAR")) {
    own.length = numberAt(1, 1);
    if (own.length > 0 && own.length <= longestText) column.kind = sql::Kind::Text;
  } else if (own.name == "DECIMAL") {
    own = {own.name, numberAt(1, 5), numberAt(2, 0)};
    if (own.length > 0 && own.length <= mostDigits && own.scale >= 0 && own.scale <= own.length)
      column.kind = sql::Kind::Number;
  } else if (isOneOf(own.name, "SMALLINT INTEGER BIGINT")) {
    own.length = own.name == "SMALLINT" ? 5 : own.name == "INTEGER" ? 10 : 19;
    column.kind = sql::Kind::Number;
  } else if (isOneOf(own.name, "DATE TIME TIMESTAMP") && numberAt(1, 6) == 6) {
    column.kind = own.name == "DATE"   ? sql::Kind::Date
                  : own.name == "TIME" ? sql::Kind::Time
                                       : sql::Kind::Timestamp;
  }
  return column;
}

TableId Catalogue::tableNamed(const std::string& name) {
  for (const TableId id : tables.ids()) {
    if (tables[id].record.name == name) return id;
  }
  Table table{{name}};
  for (const formats::TableRecord& defined : definitions) {
    if (!defined.isFile && defined.name == name) table.record = defined;
  }
  const auto& columns = table.record.columns;
  if (!columns.empty() && std::ranges::none_of(columns, &formats::ColumnRecord::isInferred))
    declared.emplace(tables.size());
  for (const formats::ColumnRecord& column : columns)
    table.columns.push_back(columnOfType(column.type));
  return tables.add(std::move(table));
}

std::optional<uint32_t> Catalogue::findColumn(TableId table, std::string_view name) const {
  const std::vector<formats::ColumnRecord>& columns = tables[table].record.columns;
  const auto found = std::ranges::find(columns, name, &formats::ColumnRecord::name);
  return found != columns.end() ? std::optional<uint32_t>(found - columns.begin()) : std::nullopt;
}

uint32_t Catalogue::addColumn(TableId id, const std::string& name) {
  if (const auto known = findColumn(id, name)) return *known;
  Table& table = tables[id];
  if (declared.contains(id))
    throw sql::Obstacle{"the definition of " + table.record.name + " has no column " + name};
  table.record.columns.push_back({.name = name, .isInferred = true});
  table.columns.push_back({.kind = sql::Kind::Unknown});
  return table.columns.size() - 1;
}

}  // namespace cobeq::analysis
