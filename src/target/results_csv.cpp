// A results file in CSV: a column for each output, whose cells are read as that field's kind.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/cells.hpp"
#include "cobeq/target/compare.hpp"
#include "result_lines.hpp"

namespace cobeq::target {
namespace {

std::set<std::string> outputKeysOf(std::span<const formats::Suite* const> suites) {
  std::set<std::string> keys{"$error",   "$abend", "$returnCode", "$display",
                             "$written", "$files", "$calls"};
  for (const formats::Suite* suite : suites) {
    for (const formats::Fixture& fixture : suite->fixtures) {
      for (const auto& [key, value] : fixture.expect) keys.insert(key);
    }
  }
  return keys;
}

std::vector<std::string> headingsOf(const std::set<std::string>& outputs) {
  std::vector<std::string> headings{"id", "givenHash"};
  headings.insert(headings.end(), outputs.rbegin(), outputs.rend());
  headings.insert(headings.end(), {"fixture", "decision"});
  return headings;
}

class ResultsTable {
 public:
  ResultsTable(const std::filesystem::path& path, std::span<const formats::Suite* const> suites)
      : outputs_(outputKeysOf(suites)),
        reader_(path, headingsOf(outputs_)),
        point_(reader_.separator()) {
    for (const std::string& key : outputs_) {
      if (const auto column = columnOf(key)) columns_.emplace_back(key, *column);
    }
    for (const auto& [key, column] : columns_) {
      if (!taken_.insert(column).second)
        refuseColumn(reader_.header().cells[column], "fits two outputs");
    }
    for (size_t column = 0; column < reader_.header().cells.size(); ++column) {
      const std::string_view heading = trim(reader_.header().cells[column]);
      if (!taken_.contains(column) && isUnknownAnswerKey(heading))
        refuseColumn(heading, "is no key of an answer");
    }
    for (const char* name : {"fixture", "fixture id", "id"}) {
      if (!id_) id_ = freeColumnOf(name);
    }
    if (!id_) {
      throw InputError(reader_.positionOf(reader_.header()),
                       "the header has no column for the fixture's id",
                       "head that column `id`, or `fixture` if an output is named id");
    }
    hash_ = freeColumnOf("givenHash");
    decision_ = freeColumnOf("decision");
    while (auto row = reader_.next()) rows_.push_back(std::move(*row));
    for (const formats::Suite* suite : suites) learnPoint(*suite);
  }

  void forEach(const std::function<void(const ResultLine&)>& take) const {
    for (const CsvRow& row : rows_) {
      const auto cell = [&](std::optional<size_t> column) {
        return std::string(column && *column < row.cells.size() ? trim(row.cells[*column]) : "");
      };
      take({reader_.positionOf(row), cell(decision_), cell(id_), lowerCase(cell(hash_)),
            [&](const formats::Suite& suite) { return answerOf(row, suite); }});
    }
  }

 private:
  [[noreturn]] void refuseColumn(std::string_view name, std::string_view fault) const {
    throw InputError(reader_.positionOf(reader_.header()),
                     fmt::format("the heading `{}` {}", name, fault),
                     "head one column with each key, as the suite spells it");
  }

  std::optional<size_t> columnOf(const std::string& name) const {
    std::vector<size_t> columns = reader_.columnsNamed(name);
    std::erase_if(columns, [&](size_t column) {
      const std::string heading(trim(reader_.header().cells[column]));
      return heading != name && outputs_.contains(heading);
    });
    if (columns.size() > 1) refuseColumn(name, "is there twice");
    return columns.empty() ? std::nullopt : std::optional(columns.front());
  }

  std::optional<size_t> freeColumnOf(const std::string& name) const {
    const auto column = columnOf(name);
    return column && taken_.contains(*column) ? std::nullopt : column;
  }

  /// A key that the suite does not describe is a number if its expected values are.
  static std::set<std::string> numberKeysOf(const formats::Suite& suite) {
    const FieldKinds kinds = kindsOf(suite);
    std::set<std::string> keys{"$returnCode"};
    for (const formats::Fixture& fixture : suite.fixtures) {
      for (const auto& [key, value] : fixture.expect) {
        const auto kind = kinds.find(key);
        if ((kind == kinds.end() ? kindByForm(value, formats::number(0)) : kind->second) ==
            formats::FieldKind::Number)
          keys.insert(key);
      }
    }
    return keys;
  }

  void learnPoint(const formats::Suite& suite) {
    const std::set<std::string>& numbers = numberKeys_[&suite] = numberKeysOf(suite);
    for (const CsvRow& row : rows_) {
      for (const auto& [key, column] : columns_) {
        if (column < row.cells.size() && numbers.contains(key))
          point_.learn(row.cells[column], reader_.positionOf(row));
      }
    }
  }

  formats::Object answerOf(const CsvRow& row, const formats::Suite& suite) const {
    formats::Object answer;
    for (const auto& [key, column] : columns_) {
      if (column >= row.cells.size()) continue;
      const bool isNumber = numberKeys_.at(&suite).contains(key);
      if ((isNumber || key.starts_with('$')) && trim(row.cells[column]).empty()) continue;
      answer.emplace_back(
          key, valueOfCell(key, row.cells[column], isNumber, point_, reader_.positionOf(row)));
    }
    return answer;
  }

  std::set<std::string> outputs_;
  CsvReader reader_;
  DecimalPoint point_;
  std::vector<std::pair<std::string, size_t>> columns_;
  std::set<size_t> taken_;  ///< The outputs' columns.
  std::optional<size_t> id_;
  std::optional<size_t> hash_;
  std::optional<size_t> decision_;
  std::vector<CsvRow> rows_;
  std::map<const formats::Suite*, std::set<std::string>> numberKeys_;
};

}  // namespace

void readCsvResults(const std::filesystem::path& path,
                    std::span<const formats::Suite* const> suites,
                    const std::function<void(const ResultLine&)>& take) {
  ResultsTable(path, suites).forEach(take);
}

}  // namespace cobeq::target
