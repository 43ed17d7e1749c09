// Reads tables from DDL and DECLARE TABLE, and CICS files from IDCAMS and CSD statements.
#include <algorithm>
#include <map>

#include "cobeq/analysis/tables.hpp"
#include "tables/tokens.hpp"

namespace cobeq::analysis {
namespace {

using formats::TableRecord;

/// An IDCAMS or CSD statement's keywords, each with what its first parentheses hold.
using Keywords = std::map<std::string, std::string>;

class DefinitionReader {
 public:
  void read(std::string_view text) {
    in_ = sql::Tokens(text);
    while (!in_.isAtEnd()) {
      if (in_.take("CREATE TABLE")) {
        readTable(in_.name(), true);
      } else if (in_.take("DECLARE")) {
        const std::string name = in_.name();
        if (in_.take("TABLE")) readTable(name, false);
      } else if (in_.take("CREATE UNIQUE INDEX")) {
        in_.name();
        if (in_.take("ON")) readKey(tableNamed(in_.name()), false);
      } else if (in_.take("ALTER TABLE")) {
        TableRecord& table = tableNamed(in_.name());
        while (in_.take("ADD COLUMN") || in_.take("ADD") || in_.word() == "FOREIGN")
          readElement(table, true);
      } else if (in_.take("CREATE TRIGGER")) {
        while (!in_.isAtEnd() && !in_.take("ON")) in_.next();
        tableNamed(in_.name()).obstacle = "it has a trigger";
      } else if (in_.take("CREATE VIEW")) {
        tableNamed(in_.name()).obstacle = "it is a view";
      } else if (in_.take("DEFINE") || in_.take("DEF")) {
        readDefine();
      } else {
        in_.next();
      }
    }
  }

  std::vector<TableRecord> finish() {
    std::vector<TableRecord> all;
    for (auto& [name, table] : tables_) {
      // A column of a primary key has no nulls, and one that has them starts with one.
      for (formats::ColumnRecord& column : table.columns) {
        if (column.fallback == "NULL" && !column.isNullable) column.fallback.clear();
      }
      all.push_back(std::move(table));
    }
    for (auto& [name, keywords] : files_) {
      all.push_back(fileOf(name, keywords["DSNAME"]));
      all.back().keepsRolledBack = keywords["RECOVERY"] == "NONE";
    }
    // Without a CSD, a data set goes by the last part of its name.
    for (const auto& [dataSet, keywords] : dataSets_) {
      const std::string name = dataSet.substr(dataSet.rfind('.') + 1);
      if (!files_.contains(name)) all.push_back(fileOf(name, dataSet));
    }
    return all;
  }

 private:
  TableRecord& tableNamed(const std::string& name) {
    return tables_.try_emplace(name, TableRecord{name}).first->second;
  }

  std::vector<std::string> names() {
    std::vector<std::string> all;
    for (bool more = in_.take("("); more; more = in_.take(",")) {
      all.push_back(in_.name());
      while (!endsElement()) in_.skip();
    }
    if (!all.empty()) in_.take(")");
    return all;
  }

  bool endsElement() const { return in_.isAtEnd() || isOneOf(in_.word(), ", ) ; ADD"); }

  static void addKey(TableRecord& table, std::vector<std::string> key, bool isPrimary) {
    if (key.empty()) return;
    const auto isSame = [&](const auto& other) { return std::ranges::is_permutation(key, other); };
    if (isPrimary) std::erase_if(table.keys, isSame);
    if (std::ranges::none_of(table.keys, isSame))
      table.keys.insert(isPrimary ? table.keys.begin() : table.keys.end(), std::move(key));
  }

  void readKey(TableRecord& table, bool isPrimary) { addKey(table, names(), isPrimary); }

  void readReference(TableRecord& table, std::vector<std::string> columns) {
    formats::ForeignKey key{std::move(columns), in_.name()};
    key.parentColumns = names();
    if (in_.take("ON DELETE CASCADE")) key.onDelete = "CASCADE";
    if (in_.take("ON DELETE SET NULL")) key.onDelete = "SET NULL";
    if (std::ranges::count(table.foreignKeys, key) == 0)
      table.foreignKeys.push_back(std::move(key));
  }

  std::string type() {
    static const std::map<std::string, std::string, std::less<>> synonyms{
        {"CHARACTER", "CHAR"}, {"INT", "INTEGER"}, {"DEC", "DECIMAL"}, {"NUMERIC", "DECIMAL"}};
    std::string name = in_.next().text;
    if (const auto found = synonyms.find(name); found != synonyms.end()) name = found->second;
    if (in_.take("VARYING")) name = "VARCHAR";
    if (in_.word() != "(") return name;
    const size_t first = in_.position();
    in_.skip();
    name += in_.textSince(first);
    std::erase(name, ' ');
    return name;
  }

  std::string fallback() {
    const size_t first = in_.position();
    if (in_.take("NULL")) return "NULL";
    if (isOneOf(in_.word(), "- +")) in_.next();
    if (in_.word().empty() && !in_.isAtEnd()) {
      in_.next();
      std::string literal = in_.textSince(first);
      if (!literal.ends_with('\'')) std::erase(literal, ' ');
      return literal;
    }
    if (in_.word() == "CURRENT" && isOneOf(in_.word(1), "DATE TIME TIMESTAMP")) return "DEFAULT";
    return endsElement() ||
                   isOneOf(in_.word(), "NOT PRIMARY UNIQUE CHECK REFERENCES CONSTRAINT FOR")
               ? "DEFAULT"
               : "";
  }

  void readColumn(TableRecord& table, bool isCreated) {
    formats::ColumnRecord column{in_.name(), type(), true, isCreated ? "NULL" : ""};
    while (!endsElement()) {
      if (in_.take("NOT NULL")) {
        column.isNullable = false;
      } else if (in_.take("GENERATED")) {
        in_.take("BY DEFAULT");
        column.fallback =
            in_.take("ALWAYS AS IDENTITY") || in_.take("AS IDENTITY") ? "IDENTITY" : "";
        if (column.fallback.empty()) table.obstacle = "Db2 generates its column " + column.name;
      } else if (in_.take("DEFAULT")) {
        if (isCreated) column.fallback = fallback();
      } else if (const bool isPrimary = in_.take("PRIMARY KEY"); isPrimary || in_.take("UNIQUE")) {
        addKey(table, {column.name}, isPrimary);
      } else if (in_.take("REFERENCES")) {
        readReference(table, {column.name});
      } else {
        in_.skip();
      }
    }
    if (std::ranges::count(table.columns, column.name, &formats::ColumnRecord::name) == 0)
      table.columns.push_back(std::move(column));
  }

  void readElement(TableRecord& table, bool isCreated) {
    if (in_.take("CONSTRAINT")) in_.name();
    if (const bool isPrimary = in_.take("PRIMARY KEY"); isPrimary || in_.take("UNIQUE")) {
      readKey(table, isPrimary);
    } else if (in_.take("FOREIGN KEY")) {
      in_.name();
      std::vector<std::string> columns = names();
      if (in_.take("REFERENCES")) readReference(table, std::move(columns));
    } else if (in_.peek().kind == sql::TokenKind::Word && !isOneOf(in_.word(), "CHECK PERIOD")) {
      readColumn(table, isCreated);
    }
    while (!endsElement()) in_.skip();
  }

  void readTable(const std::string& name, bool isCreated) {
    if (name.empty() || in_.word() != "(") return;
    TableRecord& table = tableNamed(name);
    if (isCreated) table.columns.clear();
    for (bool more = in_.take("("); more; more = in_.take(",")) readElement(table, isCreated);
  }

  void readDefine() {
    const std::string kind(in_.word());
    Keywords keywords;
    while (!in_.isAtEnd() && !isOneOf(in_.word(), "DEFINE DEF")) {
      const std::string key = in_.next().text;
      if (in_.word() != "(" || isOneOf(key, "CLUSTER CL ALTERNATEINDEX AIX PATH -")) {
        keywords.try_emplace(key);
        continue;
      }
      const size_t first = in_.position();
      in_.skip();
      const std::string inside = in_.textSince(first);
      keywords.try_emplace(key, inside.substr(1, inside.size() - 2));
    }
    if (kind == "FILE") files_[keywords["FILE"]] = keywords;
    if (isOneOf(kind, "CLUSTER CL ALTERNATEINDEX AIX PATH")) dataSets_[keywords["NAME"]] = keywords;
  }

  TableRecord fileOf(const std::string& name, const std::string& dataSet) const {
    TableRecord file{name, true};
    auto found = dataSets_.find(dataSet);
    if (found != dataSets_.end() && found->second.contains("PATHENTRY"))
      found = dataSets_.find(found->second.at("PATHENTRY"));
    if (found == dataSets_.end() || !found->second.contains("KEYS")) return file;
    const std::vector<std::string> numbers = splitWords(found->second.at("KEYS"), " ,");
    if (numbers.size() != 2) return file;
    file.keyLength = parseInteger<uint32_t>(numbers[0]).value_or(0);
    file.keyOffset = parseInteger<uint32_t>(numbers[1]).value_or(0);
    return file;
  }

  sql::Tokens in_{""};
  std::map<std::string, TableRecord> tables_;
  std::map<std::string, Keywords> files_;
  std::map<std::string, Keywords> dataSets_;
};

}  // namespace

std::vector<formats::TableRecord> definitionsIn(std::span<const std::string> texts) {
  DefinitionReader reader;
  for (const std::string& text : texts) reader.read(text);
  return reader.finish();
}

}  // namespace cobeq::analysis
