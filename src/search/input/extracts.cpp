#include "input/extracts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/value.hpp"
#include "cobeq/machine/answer.hpp"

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

std::vector<analysis::Buffer> recordsOfExtract(const analysis::Decision& decision,
                                               const formats::Extract& extract,
                                               program::FileId id) {
  const program::File& file = decision.program->files[id];
  const std::string extension = extensionOf(extract);
  std::vector<analysis::Buffer> records;
  if (extension == ".csv" || extension == ".jsonl") {
    Columns columns;
    for (const analysis::Layout& layout :
         decision.ports->shapes[decision.ports->files[id].input].layouts)
      addColumns(decision, layout, columns);
    formats::List list;
    for (formats::Object& row : rowsOfExtract(extract, columns)) {
      std::erase_if(row, [](const auto& cell) { return cell.second == formats::Value(); });
      list.push_back({std::move(row)});
    }
    return stagedExtract(decision, extract, "$files", file.name, std::move(list)).files[id];
  }
  const storage::CodePage& codePage = decision.program->dialect().codePage;
  const std::string bytes = extension == ".txt" ? "" : readFile(extract.path.text);
  if (bytes.size() % std::max(file.longest, 1U) != 0) {
    refuseExtract(
        extract,
        fmt::format("its {} bytes are not whole records of {}", bytes.size(), file.longest),
        "transfer it in binary, or name it .txt if it has line ends");
  }
  checkSize(extract, bytes.size() / std::max(file.longest, 1U));
  for (size_t at = 0; at < bytes.size(); at += file.longest)
    records.push_back({bytes.substr(at, file.longest)});
  for (const std::string& line :
       extension == ".txt" ? linesOfExtract(extract) : std::vector<std::string>()) {
    auto record = codePage.encode(trimTrailingSpaces(line));
    if (!record || record->size() > file.longest)
      refuseExtract(extract,
                    fmt::format("record {} does not fit {} bytes of the code page",
                                records.size() + 1, file.longest),
                    "check its length and its characters");
    if (record->empty()) continue;
    record->resize(file.longest, static_cast<char>(codePage.of(' ')));
    records.push_back({std::move(*record)});
  }
  for (size_t at = 0; at < records.size() && file.organization == program::Organization::Relative;
       ++at)
    records[at].number = at + 1;
  return records;
}

analysis::PortId portThatDelivers(const analysis::Decision& decision, program::RequestId id) {
  const program::Request& request = requestOf(*decision.program, id);
  if (request.command->name == "SQL SELECT") return decision.ports->wiring[id].port;
  for (const analysis::PortId port : decision.ports->all.ids()) {
    if (decision.ports->all[port].name == "SQL FETCH " + request.resource) return port;
  }
  return {};
}

Lookup lookupInExtract(const analysis::Decision& decision, const formats::Extract& extract,
                       program::RequestId id) {
  const program::Program& program = *decision.program;
  const program::Request& request = requestOf(program, id);
  const analysis::PortId delivers = portThatDelivers(decision, id);
  std::optional<Lookup> lookup;
  Columns columns;
  if (delivers && request.query) {
    for (const auto& [column, descends] : request.query->order) columns[column] = false;
    for (const program::SqlComparison& one : request.query->comparisons) {
      bool& isNumber = columns[one.column];
      if (!one.parameter) continue;
      const program::Expr& sent = program.exprs[request.parameters[*one.parameter].value];
      isNumber = program.formatOf(sent.place).isNumeric();
    }
    for (const analysis::Member& member : decision.ports->all[delivers].receives) {
      if (member.isField) continue;
      const analysis::Layout& layout = decision.ports->shapes[member.shape].layouts.front();
      columns[member.key] =
          !layout.isVarchar && program.formats[layout.parts.front().field.format].isNumeric();
    }
    lookup = lookupOf(program.dialect().codePage, *request.query, rowsOfExtract(extract, columns));
  }
  if (!lookup) {
    refuseExtract(extract,
                  fmt::format("it cannot answer {} at {}", request.text,
                              machine::placeOf(program, request.at)),
                  "supply each column that the statement names; if it is more than a plain query, "
                  "do not pin the table");
  }
  const analysis::Port& port = decision.ports->all[delivers];
  formats::List replies;
  for (const formats::Object& row : lookup->rows) {
    formats::Object reply{{"status", formats::number(0)}};
    for (const analysis::Member& member : port.receives) {
      if (member.isField) continue;
      const formats::Value* value = formats::find(row, member.key);
      if (value == nullptr)
        refuseExtract(extract, "it has no column " + member.key, "add it to the extract");
      const bool isBlank = *value == formats::Value() && !member.isNullable;
      reply.emplace_back(member.key,
                         isBlank ? formats::text(columns[member.key] ? "0" : "") : *value);
    }
    replies.push_back({std::move(reply)});
  }
  lookup->request = id;
  lookup->delivers = delivers;
  lookup->replies =
      stagedExtract(decision, extract, "$replies", port.name, std::move(replies)).replies[delivers];
  return std::move(*lookup);
}

}  // namespace

Extracts readExtracts(const analysis::Decision& decision,
                      const formats::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  Extracts extracts{decltype(Extracts::files)(program.files.size())};
  for (const formats::Extract& extract : configuration.extracts) {
    const std::string name = upperCase(extract.name.text);
    bool isUsed = false;
    for (const program::FileId id : program.files.ids()) {
      if (program.files[id].name != name || !decision.ports->files[id].input) continue;
      extracts.files[id] = recordsOfExtract(decision, extract, id);
      isUsed = true;
    }
    for (const analysis::Port& port : decision.ports->all) {
      for (const program::RequestId id : port.requests) {
        const std::string text = requestOf(program, id).text + " ";
        if (text.find(" " + name + " ") == std::string::npos &&
            text.find("." + name + " ") == std::string::npos &&
            text.find(" " + name + ",") == std::string::npos &&
            text.find(" " + name + "(") == std::string::npos)
          continue;
        extracts.lookups.push_back(lookupInExtract(decision, extract, id));
        isUsed = true;
      }
    }
    if (isUsed) continue;
    throw InputError({formats::errorAt(
        extract.name, "the decision reads no file or table named " + extract.name.text,
        "use a file's name in SELECT, or a table's; `cobeq rules` lists them")});
  }
  return extracts;
}

}  // namespace cobeq::search
