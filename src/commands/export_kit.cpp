#include <fmt/core.h>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/commands/load.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/suite/members.hpp"
#include "cobeq/suite/origin.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
namespace {

std::string describeKit(const LoadedSuite& loaded, const kit::Kit& kit,
                        const std::filesystem::path& folder) {
  const size_t total = loaded.suite.fixtures.size();
  std::string text =
      kit.staged == 0
          ? fmt::format("{}: no kit, since none of {} fixtures can be staged\n",
                        loaded.suite.decision, total)
          : fmt::format("{}: {} of {} fixtures are in the kit; see {}\n", loaded.suite.decision,
                        kit.staged, total, (folder / "README.md").string());
  for (const kit::Remark& remark : kit.skipped) text += "  skipped " + describe(remark) + "\n";
  for (const kit::Remark& remark : kit.caveats) text += "  " + describe(remark) + "\n";
  if (!kit.masked.empty()) {
    text += fmt::format("  masked, since they come from the clock: {}\n", join(kit.masked, ", "));
  }
  return text;
}

suite::Object remarkMembers(const kit::Remark& remark) {
  return suite::Members().add("reason", remark.text).add("fixtures", remark.fixtures).take();
}

}  // namespace

void requireMainframeDialect(const LoadedSuite& loaded) {
  if (loaded.suite.origin.dialect.name == "ibm") return;
  throw InputError({loaded.path.string()},
                   "this suite has GnuCOBOL's answers, which a mainframe need not give",
                   "generate it with --dialect ibm");
}

void withSubject(const LoadedSuite& loaded, bool isRehearsal,
                 const std::function<void(const kit::Subject&)>& use) {
  const suite::Origin& origin = loaded.suite.origin;
  const bool isIbm = origin.dialect.name == "ibm";
  if (!isRehearsal) requireMainframeDialect(loaded);
  const Loaded source = loadOfSuite(loaded.suite, loaded.path, isIbm && isRehearsal);
  if (!origin.sourceHash.empty() &&
      skeletonOf(source, suite::outFolderOf(loaded.path)).suite.origin.sourceHash !=
          origin.sourceHash) {
    throw InputError(
        {loaded.path.string()},
        "the source, a copybook or a callee has changed since this suite was generated",
        "write the suite again with `cobeq generate`, or restore the file");
  }
  if (isIbm && isRehearsal && !source.twin) throw InputError(source.warnings);
  const decision::Decision& decision = source.twin ? *source.twin : source.decision;
  machine::Machine model(decision);
  use({loaded.suite, decision, [&](const suite::Object& given) -> std::optional<kit::ModelRun> {
         kit::ModelRun run;
         if (machine::loadGiven(model, given) || !model.run({.path = &run.path}).hasAnswer()) {
           return std::nullopt;
         }
         run.expect = machine::answerOf(model).expect;
         return run;
       }});
}

Outcome exportKit(const ExportOptions& options, const Console& console) {
  const std::vector<LoadedSuite> suites = loadLegacySuites(options.suites);
  Outcome outcome;
  suite::List kits;
  size_t fixtures = 0;
  size_t staged = 0;
  for (const LoadedSuite& loaded : suites) {
    const std::filesystem::path folder =
        suites.size() == 1 ? options.output : options.output / suite::nameOfSuiteFile(loaded.path);
    kit::Kit kit;
    try {
      withSubject(loaded, options.ascii, [&](const kit::Subject& one) { kit = assemble(one); });
      for (const kit::KitFile& file : kit.files) writeFile(folder / file.name, file.content);
    } catch (const InputError& error) {
      console.diagnoseAll(error.diagnostics());
      outcome.status = ExitStatus::BadInput;
      continue;
    }
    fixtures += loaded.suite.fixtures.size();
    staged += kit.staged;
    outcome.text += describeKit(loaded, kit, folder);
    kits.push_back({suite::Members()
                        .add("decision", loaded.suite.decision)
                        .addIfAny("folder", kit.staged == 0 ? "" : folder.string())
                        .add("skipped", suite::listOf(kit.skipped, remarkMembers))
                        .add("caveats", suite::listOf(kit.caveats, remarkMembers))
                        .add("masked", kit.masked)
                        .take()});
  }
  if (staged == 0 && outcome.status == ExitStatus::Holds) outcome.status = ExitStatus::Differs;
  outcome.summary = suite::Members()
                        .add("fixtures", fixtures)
                        .add("staged", staged)
                        .add("skipped", fixtures - staged)
                        .add("kits", suite::Value{std::move(kits)})
                        .take();
  return outcome;
}

}  // namespace cobeq::commands
