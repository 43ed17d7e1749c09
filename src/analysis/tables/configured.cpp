#include "tables/configured.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis {
namespace {

std::vector<std::string> columnsOfKey(const formats::WantedKey& key) {
  return mapped(key.columns, [](const formats::Placed& one) { return upperCase(one.text); });
}

std::string textOfDefinitions(const formats::Placed& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file.text, ignored)) {
    throw InputError({formats::errorAt(file, "there is no file " + file.text,
                                       "name each file of DDL, IDCAMS or CSD statements")});
  }
  constexpr size_t cardWidth = 72;
  constexpr size_t numberWidth = 8;
  std::vector<std::string> lines = splitLines(readFile(file.text));
  for (std::string& line : lines) {
    if (line.size() == cardWidth + numberWidth && allDigits(line.substr(cardWidth + 4)))
      line.resize(cardWidth);
  }
  std::string text = join(lines, "\n");
  if (!definitionsIn({&text, 1}).empty()) return text;
  throw InputError({formats::errorAt(
      file, file.text + " defines no table, key or CICS file",
      "it must be text in UTF-8, with CREATE TABLE, CREATE UNIQUE INDEX or DEFINE statements")});
}

}  // namespace

Definitions definitionsOf(const program::Program& program,
                          const formats::DecisionConfiguration& wanted) {
  if (!wanted.keepsState) return nullptr;
  if (!program.requests) return std::make_shared<std::vector<formats::TableRecord>>();
  std::vector<std::string> texts = program.requests->declaredTables;
  for (const formats::Placed& file : wanted.settings.definitions)
    texts.push_back(textOfDefinitions(file));
  std::vector<formats::TableRecord> all = definitionsIn(texts);
  for (const formats::WantedKey& key : wanted.keys) {
    const std::string name = upperCase(key.table.text);
    auto found = std::ranges::find_if(
        all, [&](const formats::TableRecord& one) { return !one.isFile && one.name == name; });
    if (found == all.end()) found = all.insert(found, {name});
    if (std::ranges::count(found->keys, columnsOfKey(key)) == 0)
      found->keys.push_back(columnsOfKey(key));
  }
  // The last of a name counts.
  for (formats::TableRecord table : wanted.tables) {
    table.isChanged = false;
    if (table.isFile) table.keys.clear();
    all.push_back(std::move(table));
  }
  return std::make_shared<std::vector<formats::TableRecord>>(std::move(all));
}

void checkKeys(const Ports& ports, const formats::DecisionConfiguration& wanted) {
  for (const formats::WantedKey& key : wanted.keys) {
    const std::string name = upperCase(key.table.text);
    const auto table = std::find_if(ports.tables.begin(), ports.tables.end(),
                                    [&](const Table& one) { return one.record.name == name; });
    if (!wanted.keepsState || (table != ports.tables.end() &&
                               std::ranges::count(table->record.keys, columnsOfKey(key)) > 0))
      continue;
    const bool isNamed =
        table != ports.tables.end() || std::ranges::any_of(ports.all, [&](const Port& port) {
          return port.command->service == program::Service::Cics && port.name.ends_with(" " + name);
        });
    throw InputError({formats::errorAt(
        key.table,
        isNamed ? fmt::format("{} has no key of {}", name, join(columnsOfKey(key), ", "))
                : "the decision keeps no table or CICS file named " + name + " as state",
        isNamed
            ? "name columns that the program uses, or fields of the record that follow each other"
            : "`cobeq rules` lists those that it does")});
  }
}

}  // namespace cobeq::analysis
