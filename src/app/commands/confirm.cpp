#include "cobeq/app/commands/confirm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/project/suites.hpp"
#include "cobeq/report/failures.hpp"
#include "mainframe.hpp"
#include "scripts.hpp"

namespace cobeq::commands {
namespace {

/// A program also differs where one of its files is no longer found.
bool reportChanges(const project::LoadedSuite& loaded, const project::Loaded& source,
                   const Console& console) {
  console.diagnoseAll(project::warningsOfAge(loaded));
  const formats::Origin& origin = loaded.suite.origin;
  if (origin.sourceHash.empty()) return false;
  const formats::SourceState state = project::sourceStateOf(loaded);
  const project::Skeleton now = skeletonOf(source, formats::outFolderOf(loaded.path));
  if (state.changed.empty() && now.suite.origin.sourceHash == origin.sourceHash) return false;
  console.diagnoseAll(project::changesOfSource(loaded, state, Severity::Error));
  if (state.changed.empty()) {
    console.diagnose(
        {Severity::Error,
         {loaded.path.string()},
         "the copybooks or called programs have changed since this suite was generated",
         "write the suite again with `cobeq generate`"});
  }
  return true;
}

std::string describeConfirmation(const std::string& name, const formats::Tally& tally) {
  std::string line =
      fmt::format("{}: {} of {} fixtures confirmed", name, tally.passed, tally.fixtures());
  if (tally.failed != 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.skipped != 0) {
    line += fmt::format(", {} skipped since only a mainframe can confirm them", tally.skipped);
  }
  return line + "\n";
}

/// Returns the counts and the notes.
std::string saveEvidence(const project::LoadedSuite& loaded, const formats::Evidence& evidence,
                         const formats::Tally& tally, bool strict) {
  const std::filesystem::path path = evidencePath(loaded.path, evidence.kind);
  writeEvidence(path, evidence);
  std::string text = describeConfirmation(loaded.suite.decision, tally);
  for (const std::string& note : evidence.notes) text += fmt::format("  {}\n", note);
  for (const formats::FixtureResult& result : evidence.results) {
    if (strict && result.status == formats::Status::Skipped) {
      text += fmt::format("  {} is skipped: {}\n", result.id, result.cause);
    }
  }
  if (tally.failed != 0) text += fmt::format("  every difference is in {}\n", path.string());
  return text;
}

Confirmed confirmSuite(const project::LoadedSuite& loaded,
                       const harness::gnucobol::Compiler& compiler, const ConfirmOptions& options,
                       const Console& console) {
  // Only a failure needs the inventory, but a bad one should not cost a whole run first.
  project::loadInventory(loaded);
  const bool isIbm = loaded.suite.origin.dialect.name == "ibm";
  const project::Loaded source = project::loadOfSuite(loaded.suite, loaded.path, isIbm);
  if (isIbm && !source.otherDialect) throw InputError(source.warnings);
  const bool hasChanged = reportChanges(loaded, source, console);
  const analysis::Decision& decision = source.otherDialect ? *source.otherDialect : source.decision;
  const harness::gnucobol::ConfirmSettings settings{
      .threads = threadCount(options.jobs),
      .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds),
      .checksRules = !hasChanged,
      .progress = console.progress,
      .scripts = scriptsOf(decision)};
  formats::Evidence evidence;
  try {
    evidence = harness::gnucobol::confirm(compiler, loaded.suite, decision, settings);
  } catch (const harness::gnucobol::SourceRefused& error) {
    console.diagnoseAll(error.diagnostics());
    return {.status = ExitStatus::BadInput, .request = source.request, .isRefused = true};
  }
  Confirmed confirmed{.request = source.request};
  formats::Tally& tally = confirmed.tally;
  tally.add(evidence);
  if (hasChanged) {
    // An old answer that a changed source still gives confirms nothing, so no evidence is saved.
    confirmed.status = ExitStatus::Differs;
    confirmed.text = fmt::format(
        "{}: not confirmed, since its source has changed; {} of {} fixtures differ on the new "
        "one\n",
        loaded.suite.decision, tally.failed, tally.fixtures());
    tally = {.failed = loaded.suite.fixtures.size()};
  } else {
    confirmed.text = saveEvidence(loaded, evidence, tally, options.strict);
  }
  confirmed.failures = report::explainFailures(loaded, evidence);
  return confirmed;
}

}  // namespace

harness::gnucobol::Compiler compilerToConfirmWith(const Console& console) {
  harness::gnucobol::Compiler compiler = harness::gnucobol::findCompiler();
  if (!compiler.isReference()) {
    console.diagnose({Severity::Warning,
                      {},
                      fmt::format("cobc is GnuCOBOL {}, and cobeq models 3.1.2", compiler.version),
                      "a fixture may fail where the two releases differ"});
  }
  return compiler;
}

Confirmed confirmOne(const std::filesystem::path& suiteFile,
                     const harness::gnucobol::Compiler& compiler, const ConfirmOptions& options,
                     const Console& console) {
  try {
    const project::LoadedSuite loaded{suiteFile, formats::asLegacy(project::openSuite(suiteFile))};
    return confirmSuite(loaded, compiler, options, console);
  } catch (const InputError& error) {
    console.diagnoseAll(error.diagnostics());
    return {ExitStatus::BadInput};
  }
}

Outcome sumUp(std::span<const Confirmed> all, const ConfirmOptions& options,
              const Console& console) {
  Outcome outcome;
  std::string totals;
  formats::Tally tally;
  for (const Confirmed& one : all) {
    outcome.status = std::max(outcome.status, one.status);
    outcome.text += one.failures;
    totals += one.text;
    tally.passed += one.tally.passed;
    tally.failed += one.tally.failed;
    tally.skipped += one.tally.skipped;
  }
  const int64_t unchecked = std::ranges::count(all, ExitStatus::BadInput, &Confirmed::status);
  outcome.text += totals;
  if (all.size() > 1) {
    outcome.text += describeConfirmation("In all", tally);
    if (unchecked != 0)
      outcome.text +=
          fmt::format("  {} of {} suites could not be checked\n", unchecked, all.size());
  }
  outcome.summary = toSummary(tally);
  if (tally.fixtures() == 0 && outcome.status == ExitStatus::Holds) {
    console.diagnose({Severity::Error,
                      {},
                      "there is no fixture to check",
                      all.empty() ? "no suite was left for this run; if it is a shard, use fewer"
                                  : "the inventory says why `cobeq generate` reached no rule"});
  }
  if (tally.fixtures() == 0 || tally.failed != 0 || (options.strict && tally.skipped != 0))
    outcome.status = std::max(outcome.status, ExitStatus::Differs);
  return outcome;
}

Outcome confirm(const ConfirmOptions& options, const Console& console) {
  if (options.isElsewhere()) return confirmElsewhere(options, console);
  const std::vector<std::filesystem::path> files = project::suiteFiles(options.suites);
  const harness::gnucobol::Compiler compiler = compilerToConfirmWith(console);
  const auto confirmFile = [&](const auto& file) {
    return confirmOne(file, compiler, options, console);
  };
  return sumUp(mapped(files, confirmFile), options, console);
}

}  // namespace cobeq::commands
