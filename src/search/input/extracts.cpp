#include "input/extracts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::search {
namespace {

/// The keys that are looked for, and whether each is known to be a number.
using Columns = std::map<std::string, bool>;

[[noreturn]] void refuseExtract(const formats::Extract& extract, const std::string& problem,
                                std::string advice) {
  throw InputError({formats::errorAt(
      extract.path, fmt::format("the extract of {}: {}", extract.name.text, problem),
      std::move(advice))});
}

void checkSize(const formats::Extract& extract, size_t rows) {
  if (rows > extractLimit)
    refuseExtract(extract, fmt::format("it has more than {} records", extractLimit),
                  "supply a part of it");
}

std::string extensionOf(const formats::Extract& extract) {
  return lowerCase(std::filesystem::path(extract.path.text).extension().string());
}

std::vector<formats::Object> csvRows(const formats::Extract& extract, const Columns& columns) {
  std::vector<std::string> names;
  for (const auto& [name, isNumber] : columns) names.push_back(name);
  CsvReader reader(extract.path.text, names);
  std::vector<CsvRow> rows;
  while (auto row = reader.next()) {
    row->cells.resize(reader.header().cells.size());
    rows.push_back(std::move(*row));
    checkSize(extract, rows.size());
  }
  DecimalPoint point(reader.separator());
  std::map<std::string, size_t> places;
  for (const auto& [name, isNumber] : columns) {
    const std::vector<size_t> found = reader.columnsNamed(name);
    if (found.empty()) continue;
    places[name] = found.front();
    for (size_t at = 0; isNumber && at < rows.size(); ++at)
      point.learn(rows[at].cells[found.front()], reader.positionOf(rows[at]));
  }
  std::vector<formats::Object> objects(rows.size());
  for (size_t at = 0; at < rows.size(); ++at) {
    for (const auto& [name, place] : places) {
      const std::string& cell = rows[at].cells[place];
      const auto number =
          columns.at(name) ? point.read(cell, reader.positionOf(rows[at])) : std::nullopt;
      if (hasLostDigits(cell))
        throw InputError(reader.positionOf(rows[at]),
                         fmt::format("{} is {}, which has lost digits", name, cell),
                         "export the column as text");
      objects[at].emplace_back(name, trim(cell).empty()
                                         ? formats::Value()
                                         : formats::text(number ? number->toString() : cell));
    }
  }
  return objects;
}

std::vector<std::string> linesOfExtract(const formats::Extract& extract) {
  std::vector<std::string> lines = splitLines(readFile(extract.path.text));
  checkSize(extract, lines.size());
  return lines;
}

std::vector<formats::Object> rowsOfExtract(const formats::Extract& extract,
                                           const Columns& columns) {
  if (extensionOf(extract) == ".csv") return csvRows(extract, columns);
  if (extensionOf(extract) != ".jsonl")
    refuseExtract(extract, "a table needs a .csv or .jsonl file", "export it so");
  std::vector<formats::Object> rows;
  for (const auto& [value, place] : formats::readJsonLines(extract.path.text)) {
    if (value.as<formats::Object>() == nullptr)
      throw InputError(place, "this line is not a JSON object", "write one record on each line");
    rows.push_back(*value.as<formats::Object>());
    checkSize(extract, rows.size());
  }
  return rows;
}

void addColumns(const analysis::Decision& decision, const analysis::Layout& layout,
                Columns& columns) {
  for (const analysis::Part& part : layout.parts)
    columns[part.field.key] = decision.program->formats[part.field.format].isNumeric();
}

analysis::Staged stagedExtract(const analysis::Decision& decision, const formats::Extract& extract,
                               const char* key, const std::string& name, formats::List list) {
  auto staged = analysis::stagedOf(decision, {{key, {formats::Object{{name, {std::move(list)}}}}}});
  if (const auto* error = std::get_if<analysis::FieldError>(&staged))
    refuseExtract(extract, error->message, "correct the record; they are counted from 0");
  return std::get<analysis::Staged>(std::move(staged));
}

bool hasFields(const formats::Extract& extract) {
  return isOneOf(extensionOf(extract), ".csv .jsonl");
}

analysis::Staged stagedRecords(const analysis::Decision& decision, const formats::Extract& extract,
                               const std::string& name, analysis::ShapeId shape) {
  Columns columns;
  for (const analysis::Layout& layout : decision.ports->shapes[shape].layouts)
    addColumns(decision, layout, columns);
  formats::List list;
  for (formats::Object& row : rowsOfExtract(extract, columns)) {
    std::erase_if(row, [](const auto& cell) { return cell.second == formats::Value(); });
    list.push_back({std::move(row)});
  }
  return stagedExtract(decision, extract, "$files", name, std::move(list));
}

std::vector<analysis::Buffer> fixedRecords(const analysis::Decision& decision,
                                           const formats::Extract& extract, uint32_t size) {
  const std::string extension = extensionOf(extract);
  std::vector<analysis::Buffer> records;
  const storage::CodePage& codePage = decision.program->dialect().codePage;
  const std::string bytes = extension == ".txt" ? "" : readFile(extract.path.text);
  if (bytes.size() % std::max(size, 1U) != 0) {
    refuseExtract(extract,
                  fmt::format("its {} bytes are not whole records of {}", bytes.size(), size),
                  "transfer it in binary, or name it .txt if it has line ends");
  }
  checkSize(extract, bytes.size() / std::max(size, 1U));
  for (size_t at = 0; at < bytes.size(); at += size) records.push_back({bytes.substr(at, size)});
  for (const std::string& line :
       extension == ".txt" ? linesOfExtract(extract) : std::vector<std::string>()) {
    auto record = codePage.encode(trimTrailingSpaces(line));
    if (!record || record->size() > size)
      refuseExtract(
          extract,
          fmt::format("record {} does not fit {} bytes of the code page", records.size() + 1, size),
          "check its length and its characters");
    if (record->empty()) continue;
    record->resize(size, static_cast<char>(codePage.of(' ')));
    records.push_back({std::move(*record)});
  }
  return records;
}

std::vector<analysis::Buffer> recordsOfExtract(const analysis::Decision& decision,
                                               const formats::Extract& extract,
                                               program::FileId id) {
  const program::File& file = decision.program->files[id];
  if (hasFields(extract))
    return stagedRecords(decision, extract, file.name, decision.ports->files[id].input).files[id];
  std::vector<analysis::Buffer> records = fixedRecords(decision, extract, file.longest);
  for (size_t at = 0; at < records.size() && file.organization == program::Organization::Relative;
       ++at)
    records[at].number = at + 1;
  return records;
}

std::vector<analysis::Row> recordsOfExtract(const analysis::Decision& decision,
                                            const formats::Extract& extract, analysis::TableId id) {
  const analysis::Table& file = decision.ports->tables[id];
  const analysis::ShapeId shape = file.columns.front().shape;
  if (hasFields(extract))
    return stagedRecords(decision, extract, file.record.name, shape).tables[id];
  formats::List list;
  for (const analysis::Buffer& record :
       fixedRecords(decision, extract, decision.ports->shapes[shape].layouts.front().blank.size()))
    list.push_back(formats::hex(record.bytes));
  return stagedExtract(decision, extract, "$files", file.record.name, std::move(list)).tables[id];
}

/// Whether a statement of the decision looks at the column.
bool isRead(const analysis::Decision& decision, analysis::TableId table, uint32_t column) {
  bool reads = false;
  for (const analysis::Wiring& wiring : decision.ports->wiring) {
    if (!wiring.access) continue;
    const std::vector<analysis::TableId> tables = tablesBySlot(*wiring.access);
    inEachClause(wiring.access->query, [&](const analysis::sql::Expr& clause) {
      inEachExpr(clause, [&](const analysis::sql::Expr& one) {
        reads = reads || (one.op == analysis::sql::Op::Column && one.index == column &&
                          tables[one.slot] == table);
      });
    });
  }
  return reads;
}

std::vector<analysis::Row> rowsOfTable(const analysis::Decision& decision,
                                       const formats::Extract& extract, analysis::TableId id) {
  const analysis::Table& table = decision.ports->tables[id];
  Columns columns;
  for (size_t at = 0; at < table.columns.size(); ++at)
    columns[table.record.columns[at].name] = table.columns[at].kind == analysis::sql::Kind::Number;
  formats::List list;
  for (const formats::Object& row : rowsOfExtract(extract, columns)) {
    formats::Object own;
    for (uint32_t at = 0; at < table.columns.size(); ++at) {
      const formats::ColumnRecord& column = table.record.columns[at];
      const auto cell = std::ranges::find_if(
          row, [&](const auto& one) { return upperCase(one.first) == column.name; });
      if (cell == row.end() &&
          (isRead(decision, id, at) || (!column.isNullable && isMoment(table.columns[at].kind))))
        refuseExtract(extract, "it has no column " + column.name, "add it to the extract");
      if (cell != row.end() && cell->second != formats::Value())
        own.emplace_back(column.name, cell->second);
    }
    list.push_back({std::move(own)});
  }
  return stagedExtract(decision, extract, "$tables", table.record.name, std::move(list)).tables[id];
}

}  // namespace

Extracts readExtracts(const analysis::Decision& decision,
                      const formats::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  Extracts extracts{decltype(Extracts::files)(program.files.size()),
                    decltype(Extracts::tables)(decision.ports->tables.size())};
  for (const formats::Extract& extract : configuration.extracts) {
    const std::string name = upperCase(extract.name.text);
    bool isUsed = false;
    for (const program::FileId id : program.files.ids()) {
      if (program.files[id].name != name || !decision.ports->files[id].input) continue;
      extracts.files[id] = recordsOfExtract(decision, extract, id);
      isUsed = true;
    }
    for (const analysis::TableId id : decision.ports->tables.ids()) {
      const formats::TableRecord& table = decision.ports->tables[id].record;
      if (table.name != name) continue;
      extracts.tables[id] = table.isFile ? recordsOfExtract(decision, extract, id)
                                         : rowsOfTable(decision, extract, id);
      isUsed = true;
    }
    if (!isUsed && !configuration.keepsState) {
      refuseExtract(extract, "this suite has replies in place of tables",
                    "move it to tables with `cobeq generate --update`");
    }
    if (isUsed) continue;
    throw InputError({formats::errorAt(
        extract.name,
        "the decision keeps no file or table named " + extract.name.text + " as state",
        "use a file's name in SELECT, or a table's; `cobeq rules` lists them")});
  }
  return extracts;
}

}  // namespace cobeq::search
