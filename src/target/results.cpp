#include "cobeq/target/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/mappings.hpp"

namespace cobeq::target {
namespace {

constexpr std::string_view lineForm =
    R"(write each line as {"id": "R1-in", "givenHash": "...", "answer": {...}})";

/// A line of a results file, whatever its format, before it is matched with a fixture.
struct ResultLine {
  Position position;
  std::string decision;  ///< May be empty, as may `givenHash`.
  std::string id;
  std::string givenHash;
  /// Its answer, given the suite that it turns out to be for.
  std::function<formats::Object(const formats::Suite&)> answer;
  bool isOfCells = false;
};

ResultLine resultLineOf(std::string_view json, const Position& position) {
  formats::Value value;
  try {
    value = formats::parseJson(json, position.file);
  } catch (const InputError& error) {
    Diagnostics diagnostics = error.diagnostics();
    diagnostics.front().position.line = position.line;
    diagnostics.front().advice = json.find('\0') == std::string_view::npos
                                     ? lineForm
                                     : "save it as UTF-8; Windows PowerShell's > writes UTF-16";
    throw InputError(std::move(diagnostics));
  }
  const auto textOf = [&](std::string_view key) { return memberAs<std::string>(value, key); };
  const auto* members = value.as<formats::Object>();
  const auto* answer = members ? findAs<formats::Object>(*members, "answer") : nullptr;
  const auto* given = members ? findAs<formats::Object>(*members, "given") : nullptr;
  if (answer == nullptr || textOf("id").empty()) {
    throw InputError(position,
                     "this result needs an `id` that is text, and an `answer` that is an object",
                     std::string(lineForm));
  }
  return {position, textOf("decision"), textOf("id"),
          given ? formats::hashOfGiven(*given) : textOf("givenHash"),
          [answer = *answer](const formats::Suite&) { return answer; }};
}

std::set<std::string> outputKeysOf(std::span<const formats::Suite* const> suites) {
  std::set<std::string> keys{"$error",   "$abend", "$returnCode", "$display",
                             "$written", "$files", "$tables",     "$calls"};
  for (const formats::Suite* suite : suites) {
    for (const formats::Fixture& fixture : suite->fixtures) {
      for (const auto& [key, value] : fixture.expect) keys.insert(key);
    }
    const Mappings mappings(*suite);
    for (const MappedKey& one : mappings.keys()) {
      if (!one.isInRecord && one.fields.front().isOutput) keys.insert(one.key);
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

/// A results file in CSV: a column for each output, whose cells are read as that field's kind.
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
            [&](const formats::Suite& suite) { return answerOf(row, suite); }, true});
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
    const Mappings mappings(suite);
    for (const MappedKey& one : mappings.keys()) {
      if (one.form) keys.erase(one.key);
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

class Matcher {
 public:
  Matcher(std::span<const formats::Suite* const> suites, bool trustsIds)
      : suites_(suites), trustsIds_(trustsIds) {
    for (size_t suite = 0; suite < suites.size(); ++suite) {
      const std::vector<formats::Fixture>& fixtures = suites[suite]->fixtures;
      mappings_.emplace_back(*suites[suite]);
      results_.suites.emplace_back().answers.assign(fixtures.size(),
                                                    NoAnswer{"the results have no answer for it"});
      for (size_t fixture = 0; fixture < fixtures.size(); ++fixture) {
        slots_[fixtures[fixture].id].push_back(
            {suite, fixture, formats::hashOfGiven(fixtures[fixture].given)});
      }
    }
  }

  /// `file` is how the evidence names the line's file.
  void take(const ResultLine& line, const std::string& file) {
    Slot* slot = slotOf(line);
    if (slot == nullptr) {
      if (strangers_++ == 0) firstStranger_ = {line.position, line.id};
      return;
    }
    ++matched_;
    SuiteResults& own = results_.suites[slot->suite];
    if (own.files.empty() || own.files.back() != file) own.files.push_back(file);
    if (line.givenHash.empty() && !trustsIds_) {
      throw InputError(
          line.position,
          fmt::format("the result for {} does not say what inputs it was made from", line.id),
          "copy each fixture's `givenHash` from the suite into its result; or give "
          "--trust-ids, which the report will mention");
    }
    if (line.givenHash.empty()) {
      ++own.takenOnTrust;
    } else if (line.givenHash != slot->hash) {
      if (stale_++ == 0) firstStale_ = {line.position, line.id};
      return;
    }
    formats::Object answer = line.answer(*suites_[slot->suite]);
    const Mappings& mappings = mappings_[slot->suite];
    answer = line.isOfCells ? mappings.fromCells(std::move(answer))
                            : mappings.fromService(std::move(answer));
    Answer& kept = own.answers[slot->fixture];
    if (slot->place.line != 0 && std::get<formats::Object>(kept) != answer) {
      throw InputError(line.position,
                       fmt::format("{} has another result at {}:{}", line.id, slot->place.file,
                                   slot->place.line),
                       "keep the results of one run only");
    }
    kept = std::move(answer);
    slot->place = line.position;
  }

  Results finish(const std::string& file) {
    if (stale_ != 0) {
      throw InputError(
          firstStale_.first,
          fmt::format("the result for {} was made from other inputs than the fixture has now{}",
                      firstStale_.second,
                      stale_ == 1 ? "" : fmt::format(", as were {} more", stale_ - 1)),
          "make the results again from this suite");
    }
    if (strangers_ == 0 && matched_ == 0)
      throw InputError({file}, "there is no result here",
                       "run the tests that write the results first");
    if (strangers_ == 0) return std::move(results_);
    const Diagnostic strangers{
        matched_ == 0 ? Severity::Error : Severity::Warning, firstStranger_.first,
        fmt::format("{} of the results are for no fixture of these suites, such as {}", strangers_,
                    excerptOf(formats::text(firstStranger_.second))),
        "check their `id` and `decision`"};
    if (matched_ == 0) throw InputError(Diagnostics{strangers});
    results_.warnings.push_back(strangers);
    return std::move(results_);
  }

 private:
  struct Slot {
    size_t suite = 0;
    size_t fixture = 0;
    std::string hash;
    Position place;  ///< Of its result, once it has one.
  };

  Slot* slotOf(const ResultLine& line) {
    const auto named = slots_.find(line.id);
    if (named == slots_.end()) return nullptr;
    std::vector<Slot*> found;
    for (Slot& slot : named->second) {
      if (line.decision.empty() || line.decision == suites_[slot.suite]->decision)
        found.push_back(&slot);
    }
    if (found.size() <= 1) return found.empty() ? nullptr : found.front();
    std::erase_if(found, [&](const Slot* slot) { return slot->hash != line.givenHash; });
    if (found.size() == 1) return found.front();
    throw InputError(line.position, fmt::format("several suites have a fixture {}", line.id),
                     "give each result its `decision`, or run one suite at a time");
  }

  std::span<const formats::Suite* const> suites_;
  std::vector<Mappings> mappings_;  ///< One for each suite.
  bool trustsIds_;
  std::map<std::string, std::vector<Slot>> slots_;
  Results results_;
  size_t matched_ = 0;
  size_t stale_ = 0;
  size_t strangers_ = 0;
  std::pair<Position, std::string> firstStale_;
  std::pair<Position, std::string> firstStranger_;
};

void readResultsFile(const std::filesystem::path& path,
                     std::span<const formats::Suite* const> suites, Matcher& matcher) {
  const std::string content = readFile(path);
  const std::string name =
      fmt::format("{} (hash {})", path.string(), sha256(content).substr(0, 16));
  std::string_view rest = content;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  const std::string extension = lowerCase(path.extension().string());
  const bool isJson = extension.find("json") != std::string::npos ||
                      (extension != ".csv" && trim(rest).starts_with('{'));
  if (!isJson && !trim(rest).empty()) {
    ResultsTable(path, suites).forEach([&](const ResultLine& line) { matcher.take(line, name); });
  }
  if (isJson && trim(rest).starts_with('[')) {
    throw InputError({path.string()},
                     "this is a JSON list, and results are one object on each line",
                     std::string(lineForm));
  }
  for (uint32_t number = 1; isJson && !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(std::min<size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
    if (!trim(line).empty()) matcher.take(resultLineOf(line, {path.string(), number}), name);
  }
}

std::vector<std::filesystem::path> resultsFilesOf(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string extension = lowerCase(entry.path().extension().string());
    const bool isHidden = entry.path().filename().string().starts_with('.');
    if (!isHidden && (extension == ".jsonl" || extension == ".csv")) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

Results readResults(std::span<const std::filesystem::path> paths,
                    std::span<const formats::Suite* const> suites, bool trustsIds) {
  Matcher matcher(suites, trustsIds);
  for (const std::filesystem::path& path : paths) {
    for (const auto& file : resultsFilesOf(path)) readResultsFile(file, suites, matcher);
  }
  return matcher.finish(paths.size() == 1 ? paths.front().string() : "");
}

formats::Value valueOfCell(const std::string& key, std::string cell, bool isNumber,
                           const DecimalPoint& point, const Position& position) {
  const bool isStructure =
      key.starts_with('$') && !isNumber && key != "$error" && key != "$abend" && key != "$clock";
  if (isStructure || cell.starts_with("{\"hex\"")) {
    try {
      return formats::parseJson(cell, {});
    } catch (const InputError& error) {
      throw InputError(position, fmt::format("the cell under `{}` must be JSON: {}", key,
                                             error.diagnostics().front().message));
    }
  }
  if (hasLostDigits(cell)) {
    throw InputError(
        position,
        fmt::format("{} under `{}` has lost digits, as a spreadsheet saves a long number",
                    trim(cell), key),
        "import that column as text, or use the file as it was before it was opened");
  }
  // This is how a spreadsheet is told to leave leading zeros alone.
  if (cell.size() >= 3 && cell.starts_with("=\"") && cell.ends_with('"'))
    cell = cell.substr(2, cell.size() - 3);
  const auto number = isNumber ? point.read(cell, position) : std::nullopt;
  if (number) return {formats::Number{number->toString()}};
  return formats::text(isNumber || key == "$abend" ? std::string(trim(cell)) : std::move(cell));
}

}  // namespace cobeq::target
