// `cobeq export`.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/project/load.hpp"
#include "export_tests.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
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
