#include "cobeq/commands/confirm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/parallel.hpp"
#include "cobeq/commands/load.hpp"
#include "cobeq/commands/suites.hpp"
#include "cobeq/legacy/confirm.hpp"
#include "cobeq/suite/origin.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
namespace {

struct Confirmation {
  suite::Evidence evidence;
  bool sourceHasChanged = false;
};

/// A file can also differ by being found now where it was not, or in another folder.
bool reportChanges(const LoadedSuite& loaded, const Loaded& source, const Console& console) {
  const suite::Origin& origin = loaded.suite.origin;
  if (origin.sourceHash.empty()) return false;
  const Skeleton now = skeletonOf(source, suite::outFolderOf(loaded.path));
  if (now.suite.origin.sourceHash == origin.sourceHash) return false;
  const std::vector<std::filesystem::path> changed = checkSources(origin, loaded.path).changed;
  for (const std::filesystem::path& file : changed) {
    console.diagnose(sourceHasChanged(loaded, file, Severity::Error));
  }
  if (changed.empty()) {
    console.diagnose(
        {Severity::Error,
         {loaded.path.string()},
         "the copybooks or called programs have changed since this suite was generated",
         "write the suite again with `cobeq generate`"});
  }
  return true;
}

Confirmation confirmSuite(const LoadedSuite& loaded, const legacy::Compiler& compiler,
                          const ConfirmOptions& options, const Console& console) {
  // Only a failure needs the inventory, but a bad one should not cost a whole run first.
  loadInventory(loaded);
  const bool isIbm = loaded.suite.origin.dialect.name == "ibm";
  const Loaded source = loadOfSuite(loaded.suite, loaded.path, isIbm);
  if (isIbm && !source.twin) throw InputError(source.warnings);
  const bool hasChanged = reportChanges(loaded, source, console);
  const legacy::ConfirmSettings settings{
      .threads = threadCount(options.jobs),
      .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds),
      .checksRules = !hasChanged,
      .progress = console.progress};
  return {legacy::confirm(compiler, loaded.suite, source.twin ? *source.twin : source.decision,
                          settings),
          hasChanged};
}

std::string describeConfirmation(const std::string& name, const suite::Tally& tally) {
  std::string line =
      fmt::format("{}: {} of {} fixtures confirmed", name, tally.passed, tally.fixtures());
  if (tally.failed != 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.skipped != 0) {
    line += fmt::format(", {} skipped since only a mainframe can confirm them", tally.skipped);
  }
  return line + "\n";
}

/// Saves the evidence, unless it would be bound to a source that it was not made from.
std::string conclude(const LoadedSuite& loaded, const Confirmation& confirmation, bool strict) {
  const suite::Evidence& evidence = confirmation.evidence;
  suite::Tally tally;
  tally.add(evidence);
  if (confirmation.sourceHasChanged) {
    return fmt::format(
        "{}: not confirmed, since its source has changed; {} of {} fixtures differ on the new "
        "one\n",
        loaded.suite.decision, tally.failed, tally.fixtures());
  }
  const std::filesystem::path path = evidencePath(loaded.path, evidence.kind);
  writeEvidence(path, evidence);
  std::string text = describeConfirmation(loaded.suite.decision, tally);
  for (const std::string& note : evidence.notes) text += fmt::format("  {}\n", note);
  for (const suite::FixtureResult& result : evidence.results) {
    if (strict && result.status == suite::Status::Skipped) {
      text += fmt::format("  {} is skipped: {}\n", result.id, result.cause);
    }
  }
  if (tally.failed != 0) text += fmt::format("  every difference is in {}\n", path.string());
  return text;
}

}  // namespace

Outcome confirm(const ConfirmOptions& options, const Console& console) {
  if (!options.results.empty() || !options.command.empty() || options.isMainframe) {
    return confirmElsewhere(options, console);
  }
  const std::vector<LoadedSuite> suites = loadLegacySuites(options.suites);
  const legacy::Compiler compiler = legacy::findCompiler();
  if (!compiler.isReference()) {
    console.diagnose({Severity::Warning,
                      {},
                      fmt::format("cobc is GnuCOBOL {}, and cobeq models 3.1.2", compiler.version),
                      "a fixture may fail where the two releases differ"});
  }
  Outcome outcome;
  const auto raise = [&](ExitStatus status) { outcome.status = std::max(outcome.status, status); };
  std::string totals;
  suite::Tally all;
  for (const LoadedSuite& loaded : suites) {
    try {
      const Confirmation confirmation = confirmSuite(loaded, compiler, options, console);
      totals += conclude(loaded, confirmation, options.strict);
      outcome.text += explainFailures(loaded, confirmation.evidence);
      // An old answer that a changed source still gives confirms nothing.
      if (confirmation.sourceHasChanged) {
        all.failed += loaded.suite.fixtures.size();
      } else {
        all.add(confirmation.evidence);
      }
    } catch (const InputError& error) {
      console.diagnoseAll(error.diagnostics());
      raise(ExitStatus::BadInput);
    }
  }
  outcome.text += totals + (suites.size() > 1 ? describeConfirmation("In all", all) : "");
  outcome.summary = toSummary(all);
  if (all.fixtures() == 0 && outcome.status == ExitStatus::Holds) {
    console.diagnose({Severity::Error,
                      {},
                      "there is no fixture to check",
                      "the inventory says why `cobeq generate` reached no rule"});
  }
  if (all.fixtures() == 0 || all.failed != 0 || (options.strict && all.skipped != 0)) {
    raise(ExitStatus::Differs);
  }
  return outcome;
}

}  // namespace cobeq::commands
