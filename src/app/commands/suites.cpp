#include "cobeq/app/commands/suites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/formats/origin.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/report/failures.hpp"

namespace cobeq::commands {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> suitesIn(const fs::path& folder) {
  const fs::path inner = folder / "fixtures";
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(fs::is_directory(inner) ? inner : folder)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".fixtures.json") && !name.starts_with('.')) {
      files.push_back(entry.path().lexically_normal());
    }
  }
  if (files.empty()) {
    throw InputError({folder.string()}, "this folder holds no suite",
                     "name a .fixtures.json file, or the --out folder of `cobeq generate`");
  }
  std::ranges::sort(files);
  return files;
}

/// The lines of a suite's source files, as far as they are at hand and unchanged.
class SourceLines {
 public:
  explicit SourceLines(const LoadedSuite& loaded)
      : sources_({.encoding = loaded.suite.origin.encoding == "UTF-8"
                                  ? ""
                                  : loaded.suite.origin.encoding}) {
    const formats::SourceState state = checkSources(loaded.suite.origin, loaded.path);
    std::vector<std::string> recorded{loaded.suite.source};
    for (const formats::SourceFile& file : loaded.suite.origin.files) recorded.push_back(file.path);
    for (const std::string& one : recorded) {
      const fs::path path = formats::resolvedPath(one, loaded.path);
      std::error_code ignored;
      if (fs::is_regular_file(path, ignored) && std::ranges::count(state.changed, path) == 0) {
        paths_.emplace(path.filename().string(), path);
      }
    }
  }

  /// Empty if the file is not at hand.
  const std::vector<std::string>& linesOf(const std::string& name) {
    const auto [known, isNew] = lines_.try_emplace(name);
    if (const auto path = paths_.find(name); isNew && path != paths_.end()) {
      const source::File& file = sources_.fileOf(sources_.open(path->second));
      for (size_t line = 1; line <= file.lineCount(); ++line) {
        known->second.emplace_back(file.line(line));
      }
    }
    return known->second;
  }

  std::string find(const std::string& file, uint32_t line) {
    constexpr size_t longestShown = 160;
    const std::vector<std::string>& lines = linesOf(file);
    return line >= 1 && line <= lines.size() ? lines[line - 1].substr(0, longestShown) : "";
  }

 private:
  source::Sources sources_;
  std::map<std::string, fs::path> paths_;
  std::map<std::string, std::vector<std::string>> lines_;
};

template <class Text>
Text explainedBy(Text (*explain)(const formats::Suite&, const formats::Inventory&,
                                 const formats::Evidence&, const report::LineFinder&),
                 const LoadedSuite& loaded, const formats::Evidence& evidence) {
  formats::Tally tally;
  tally.add(evidence);
  if (tally.failed == 0) return {};
  const formats::Inventory inventory = loadInventory(loaded).value_or(formats::Inventory());
  SourceLines lines(loaded);
  return explain(loaded.suite, inventory, evidence,
                 [&](const std::string& file, uint32_t line) { return lines.find(file, line); });
}

}  // namespace

std::vector<fs::path> suiteFiles(std::span<const fs::path> arguments) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& argument : arguments) {
    if (!fs::exists(argument)) {
      throw InputError({argument.string()}, "there is no such suite or folder",
                       "name a .fixtures.json file, or the --out folder of `cobeq generate`");
    }
    for (const fs::path& file :
         fs::is_directory(argument) ? suitesIn(argument) : std::vector{argument}) {
      if (seen.insert(fs::weakly_canonical(file)).second) files.push_back(file);
    }
  }
  return files;
}

std::vector<LoadedSuite> loadSuites(std::span<const fs::path> arguments) {
  std::vector<LoadedSuite> suites;
  for (const fs::path& file : suiteFiles(arguments))
    suites.push_back({file, formats::readSuite(file)});
  return suites;
}

std::vector<LoadedSuite> loadLegacySuites(std::span<const fs::path> arguments) {
  std::vector<LoadedSuite> suites = loadSuites(arguments);
  for (LoadedSuite& loaded : suites) loaded.suite = formats::asLegacy(std::move(loaded.suite));
  return suites;
}

LoadedSuite loadOnlySuite(const fs::path& argument) {
  std::vector<LoadedSuite> suites = loadSuites({&argument, 1});
  if (suites.size() > 1) {
    throw InputError({argument.string()}, fmt::format("this folder holds {} suites", suites.size()),
                     "name one, such as " + suites.front().path.string());
  }
  return std::move(suites.front());
}

fs::path inventoryFileOf(const fs::path& suiteFile) {
  return formats::inventoryPath(formats::outFolderOf(suiteFile),
                                formats::nameOfSuiteFile(suiteFile));
}

Diagnostics warningsOfAge(const LoadedSuite& loaded) {
  if (!formats::isOfEarlierModel(loaded.suite)) return {};
  return {{Severity::Warning,
           {loaded.path.string()},
           "an earlier cobeq generated this suite, and some values and proofs have been corrected "
           "since",
           "run `cobeq generate`, which names any that this suite has"}};
}

Diagnostic firstLookWarning(const fs::path& suiteFile) {
  return {Severity::Warning,
          {suiteFile.string()},
          "this suite is only a first look, so a faulty rewrite passes it more easily",
          "generate it again with an effort of 1 or more"};
}

std::optional<formats::Inventory> loadInventory(const LoadedSuite& loaded) {
  const fs::path path = inventoryFileOf(loaded.path).lexically_normal();
  if (!fs::exists(path)) return std::nullopt;
  formats::Inventory inventory = formats::readInventory(path);
  if (inventory.decision != loaded.suite.decision ||
      inventory.sourceHash != loaded.suite.origin.sourceHash ||
      inventory.ledgerHash != loaded.suite.ledger.hash) {
    throw InputError({path.string()},
                     fmt::format("this inventory was not generated with {}", loaded.path.string()),
                     "write both again with `cobeq generate`");
  }
  return inventory;
}

std::vector<std::pair<std::string, std::vector<std::string>>> readFilesOfRules(
    const LoadedSuite& loaded, const formats::Inventory& inventory) {
  SourceLines lines(loaded);
  std::set<std::string_view> seen;
  std::vector<std::pair<std::string, std::vector<std::string>>> files;
  for (const formats::InventoryRule& rule : inventory.rules) {
    if (seen.insert(rule.file).second && !lines.linesOf(rule.file).empty()) {
      files.emplace_back(rule.file, lines.linesOf(rule.file));
    }
  }
  return files;
}

std::string explainFailures(const LoadedSuite& loaded, const formats::Evidence& evidence) {
  return explainedBy(report::explainFailures, loaded, evidence);
}

std::map<std::string, std::string> explainEachFailure(const LoadedSuite& loaded,
                                                      const formats::Evidence& evidence) {
  return explainedBy(report::explainEachFailure, loaded, evidence);
}

}  // namespace cobeq::commands
