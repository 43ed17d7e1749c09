// `cobeq export`: a mainframe kit, or a test for junit, pytest or jest.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/target/exported_test.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
namespace fs = std::filesystem;
namespace {

std::string describeKit(const project::LoadedSuite& loaded, const harness::zos::Kit& kit,
                        const std::filesystem::path& folder) {
  const size_t total = loaded.suite.fixtures.size();
  std::string text =
      kit.staged == 0
          ? fmt::format("{}: no kit, since none of {} fixtures can be staged\n",
                        loaded.suite.decision, total)
          : fmt::format("{}: {} of {} fixtures are in the kit; see {}\n", loaded.suite.decision,
                        kit.staged, total, (folder / "README.md").string());
  for (const harness::zos::Remark& remark : kit.skipped)
    text += "  skipped " + describe(remark) + "\n";
  for (const harness::zos::Remark& remark : kit.caveats) text += "  " + describe(remark) + "\n";
  if (!kit.masked.empty()) {
    text += fmt::format("  masked, since they come from the clock: {}\n", join(kit.masked, ", "));
  }
  return text;
}

formats::Object remarkMembers(const harness::zos::Remark& remark) {
  return formats::Members().add("reason", remark.text).add("fixtures", remark.fixtures).take();
}

Outcome exportKit(const ExportOptions& options, const Console& console) {
  const std::vector<project::LoadedSuite> suites = project::loadLegacySuites(options.suites);
  Outcome outcome;
  formats::List kits;
  size_t fixtures = 0;
  size_t staged = 0;
  for (const project::LoadedSuite& loaded : suites) {
    const std::filesystem::path folder =
        suites.size() == 1 ? options.output
                           : options.output / formats::nameOfSuiteFile(loaded.path);
    harness::zos::Kit kit;
    try {
      withSubject(loaded, options.ascii,
                  [&](const harness::zos::Subject& one) { kit = assemble(one); });
      for (const harness::zos::KitFile& file : kit.files)
        writeFile(folder / file.name, file.content);
    } catch (const InputError& error) {
      console.diagnoseAll(error.diagnostics());
      outcome.status = ExitStatus::BadInput;
      continue;
    }
    fixtures += loaded.suite.fixtures.size();
    staged += kit.staged;
    outcome.text += describeKit(loaded, kit, folder);
    kits.push_back({formats::Members()
                        .add("decision", loaded.suite.decision)
                        .addIfAny("folder", kit.staged == 0 ? "" : folder.string())
                        .add("skipped", formats::listOf(kit.skipped, remarkMembers))
                        .add("caveats", formats::listOf(kit.caveats, remarkMembers))
                        .add("masked", kit.masked)
                        .take()});
  }
  if (staged == 0 && outcome.status == ExitStatus::Holds) outcome.status = ExitStatus::Differs;
  outcome.summary = formats::Members()
                        .add("fixtures", fixtures)
                        .add("staged", staged)
                        .add("skipped", fixtures - staged)
                        .add("kits", formats::Value{std::move(kits)})
                        .take();
  return outcome;
}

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

}  // namespace

void requireMainframeDialect(const project::LoadedSuite& loaded) {
  if (loaded.suite.origin.dialect.name == "ibm") return;
  throw InputError({loaded.path.string()},
                   "this suite has GnuCOBOL's answers, which a mainframe need not give",
                   "generate it with --dialect ibm");
}

void withSubject(const project::LoadedSuite& loaded, bool isRehearsal,
                 const std::function<void(const harness::zos::Subject&)>& use) {
  const formats::Origin& origin = loaded.suite.origin;
  const bool isIbm = origin.dialect.name == "ibm";
  if (!isRehearsal) requireMainframeDialect(loaded);
  const project::Loaded source =
      project::loadOfSuite(loaded.suite, loaded.path, isIbm && isRehearsal);
  if (!origin.sourceHash.empty() &&
      skeletonOf(source, formats::outFolderOf(loaded.path)).suite.origin.sourceHash !=
          origin.sourceHash) {
    throw InputError(
        {loaded.path.string()},
        "the source, a copybook or a callee has changed since this suite was generated",
        "write the suite again with `cobeq generate`, or restore the file");
  }
  if (isIbm && isRehearsal && !source.otherDialect) throw InputError(source.warnings);
  const analysis::Decision& decision = source.otherDialect ? *source.otherDialect : source.decision;
  machine::Machine model(decision);
  use({loaded.suite, decision,
       [&](const formats::Object& given) -> std::optional<harness::zos::ModelRun> {
         harness::zos::ModelRun run;
         if (machine::loadGiven(model, given) || !model.run({.path = &run.path}).hasAnswer()) {
           return std::nullopt;
         }
         run.expect = machine::answerOf(model).expect;
         return run;
       }});
}

std::vector<std::string> exportKinds() { return {"jest", "junit", "pytest", "zos"}; }

Outcome exportSuites(const ExportOptions& options, const Console& console) {
  const std::string kind = lowerCase(options.kind);
  if (std::ranges::count(exportKinds(), kind) == 0) {
    throw InputError({}, "cobeq exports nothing of the kind " + options.kind,
                     "give --to one of " + join(exportKinds(), ", "));
  }
  std::error_code ignored;
  if (exists(options.output, ignored) && !is_directory(options.output, ignored)) {
    throw InputError({options.output.string()}, "this is a file, and -o names a folder",
                     "name a folder, which need not exist");
  }
  return kind == "zos" ? exportKit(options, console) : exportTests(options, console);
}

}  // namespace cobeq::commands
