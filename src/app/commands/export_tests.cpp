#include "export_tests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/target/exported_test.hpp"

namespace cobeq::commands {
namespace fs = std::filesystem;
namespace {

struct TestProject {
  target::Framework framework;
  std::string javaPackage;
  fs::path code;
  fs::path data;
};

/// Maven and Gradle keep a test's code in src/test/java, and its data in src/test/resources.
TestProject javaProjectOf(const ExportOptions& options) {
  const std::string package = options.javaPackage.value_or("acceptance");
  if (!target::isJavaPackage(package)) {
    throw InputError({}, fmt::format("--package {} is not the name of a Java package", package),
                     "give one such as com.example.fees");
  }
  fs::path root = (options.output / "").lexically_normal().parent_path();
  const bool isProject = std::ranges::any_of(
      std::initializer_list<const char*>{"pom.xml", "build.gradle", "build.gradle.kts"},
      [&](const char* build) { return fs::exists(root / build); });
  if (isProject) {
    root /= "src/test";
  } else if (root.filename() == "java" && root.parent_path().filename() == "test") {
    root = root.parent_path();
  }
  std::string folder = package;
  std::ranges::replace(folder, '.', '/');
  return {target::Framework::JUnit, package, root / "java" / folder, root / "resources" / folder};
}

TestProject testProjectOf(const ExportOptions& options) {
  const std::string kind = lowerCase(options.kind);
  if (kind == "junit") return javaProjectOf(options);
  if (options.javaPackage) throw InputError({}, "--package is for --to junit", "leave it out");
  return {kind == "pytest" ? target::Framework::Pytest : target::Framework::Jest, "",
          options.output, options.output};
}

/// The test trusts its copy of the suite, so an edit must not get into it.
void refuseEditedSuite(const project::LoadedSuite& loaded, const Console& console) {
  ledger::refuseOtherNormalisations(loaded);
  ledger::refuseLaggingSuite(loaded);
  const std::optional<formats::Inventory> inventory = project::loadInventory(loaded);
  Diagnostics edits =
      ledger::handEditsOf(loaded.suite, inventory ? &*inventory : nullptr).diagnostics(loaded.path);
  if (hasErrors(edits)) throw InputError(std::move(edits));
  console.diagnoseAll(edits);
  console.diagnoseAll(
      project::changesOfSource(loaded, project::sourceStateOf(loaded), Severity::Warning));
  console.diagnoseAll(project::warningsOfAge(loaded));
  if (inventory && formats::isFirstLook(*inventory))
    console.diagnose(project::firstLookWarning(loaded.path));
}

/// Those that have a fixture. Two that would share their files are an error.
std::vector<project::LoadedSuite> testableSuites(const ExportOptions& options,
                                                 const Console& console) {
  std::vector<project::LoadedSuite> suites;
  std::map<std::string, fs::path> names;
  for (project::LoadedSuite& loaded : project::loadSuites(options.suites)) {
    const Position place{loaded.path.string()};
    if (loaded.suite.fixtures.empty()) {
      console.diagnose({Severity::Warning, place, "this suite has no fixture, so it gets no test"});
      continue;
    }
    if (std::error_code ignored;
        fs::equivalent(fs::absolute(loaded.path).parent_path(), options.output, ignored)) {
      throw InputError(place, "-o names this suite's own folder, and the test needs a copy of it",
                       "name the folder of your project's tests");
    }
    refuseEditedSuite(loaded, console);
    const std::string name = target::testNameOf(loaded.suite.decision);
    if (const auto [other, isNew] = names.emplace(upperCase(name), loaded.path); !isNew) {
      throw InputError(
          place,
          fmt::format("its test would be named {}, as that of {} is", name, other->second.string()),
          "export them into different folders, or rename a decision in cobeq.toml");
    }
    suites.push_back(std::move(loaded));
  }
  if (suites.empty()) {
    throw InputError({}, "there is no fixture to export", "`cobeq generate` says why");
  }
  return suites;
}

/// The adapter as the user has it. One in TypeScript would be hidden by a new one in JavaScript.
std::optional<fs::path> existingAdapter(fs::path path) {
  for (const fs::path& extension : std::vector<fs::path>{path.extension(), ".ts", ".tsx", ".cjs"}) {
    if (fs::exists(fs::symlink_status(path.replace_extension(extension)))) return path;
  }
  return std::nullopt;
}

/// Returns the hash of the suite's copy.
std::string copyForTest(const project::LoadedSuite& loaded, const fs::path& folder) {
  const std::string name = target::testNameOf(loaded.suite.decision);
  const fs::path rules = folder / (name + ".rules.json");
  if (const std::optional<formats::Inventory> inventory = project::loadInventory(loaded)) {
    formats::writeInventory(rules, report::rulesInPlainWords(loaded.suite, *inventory));
  } else {
    fs::remove(rules);
  }
  const fs::path copy = folder / (name + ".fixtures.json");
  formats::writeSuite(copy, loaded.suite);
  return sha256(readFile(copy));
}

}  // namespace

Outcome exportTests(const ExportOptions& options, const Console& console) {
  const TestProject project = testProjectOf(options);
  const std::vector<project::LoadedSuite> suites = testableSuites(options, console);
  Outcome outcome;
  size_t fixtures = 0;
  formats::List adapters;
  for (const project::LoadedSuite& loaded : suites) {
    const std::string hash = copyForTest(loaded, project.data);
    fixtures += loaded.suite.fixtures.size();
    outcome.text +=
        fmt::format("{}: wrote a test of {} fixtures in {}\n", loaded.suite.decision,
                    loaded.suite.fixtures.size(), project.code.lexically_normal().string());
    for (const target::ExportedFile& file :
         target::exportedTest(project.framework, loaded.suite, hash, project.javaPackage)) {
      const fs::path path = (project.code / file.name).lexically_normal();
      const std::optional<fs::path> kept = file.isAdapter ? existingAdapter(path) : std::nullopt;
      if (!kept) writeFile(path, file.text);
      if (!file.isAdapter) continue;
      adapters.push_back(formats::text(kept.value_or(path).string()));
      outcome.text += kept
                          ? fmt::format("  kept your adapter {}\n", kept->string())
                          : fmt::format("  call your service from `decide` in {}\n", path.string());
    }
  }
  outcome.summary = {{"suites", formats::number(suites.size())},
                     {"fixtures", formats::number(fixtures)}};
  outcome.summary.emplace_back("adapters", formats::Value{std::move(adapters)});
  return outcome;
}

}  // namespace cobeq::commands
