#include "cobeq/project/suites.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/project/migration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/formats/origin.hpp"

namespace cobeq::project {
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
  for (const fs::path& file : suiteFiles(arguments)) suites.push_back({file, openSuite(file)});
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

void requireClasses(const formats::Suite& suite, const fs::path& suiteFile) {
  if (formats::hasClasses(suite)) return;
  throw InputError({suiteFile.string()},
                   "an earlier cobeq generated this suite, so its fixtures have no classes",
                   "run `cobeq generate` again, which keeps the fixtures and gives each its class");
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
  formats::Inventory inventory = openInventory(path);
  if (inventory.decision != loaded.suite.decision ||
      inventory.sourceHash != loaded.suite.origin.sourceHash ||
      inventory.ledgerHash != loaded.suite.ledger.hash) {
    throw InputError({path.string()},
                     fmt::format("this inventory was not generated with {}", loaded.path.string()),
                     "write both again with `cobeq generate`");
  }
  return inventory;
}

}  // namespace cobeq::project
