#include "cobeq/target/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"
#include "result_lines.hpp"

namespace cobeq::target {
namespace {

constexpr std::string_view lineForm =
    R"(write each line as {"id": "R1-in", "givenHash": "...", "answer": {...}})";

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
  const auto* members = value.as<formats::Object>();
  const auto member = [&]<class T>(std::string_view key, const T* /*kind*/) -> const T* {
    const formats::Value* found = members ? formats::find(*members, key) : nullptr;
    return found ? found->as<T>() : nullptr;
  };
  const auto textOf = [&](std::string_view key) {
    const std::string* text = member(key, &position.file);
    return text ? *text : std::string();
  };
  const formats::Object* answer = member("answer", members);
  const formats::Object* given = member("given", members);
  if (answer == nullptr || textOf("id").empty()) {
    throw InputError(position,
                     "this result needs an `id` that is text, and an `answer` that is an object",
                     std::string(lineForm));
  }
  return {position, textOf("decision"), textOf("id"),
          given ? formats::hashOfGiven(*given) : textOf("givenHash"),
          [answer = *answer](const formats::Suite&) { return answer; }};
}

class Matcher {
 public:
  Matcher(std::span<const formats::Suite* const> suites, bool trustsIds)
      : suites_(suites), trustsIds_(trustsIds) {
    for (size_t suite = 0; suite < suites.size(); ++suite) {
      const std::vector<formats::Fixture>& fixtures = suites[suite]->fixtures;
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
    readCsvResults(path, suites, [&](const ResultLine& line) { matcher.take(line, name); });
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

}  // namespace cobeq::target
