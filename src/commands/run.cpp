#include "cobeq/commands/run.hpp"

#include <fmt/core.h>

#include "cobeq/base/parallel.hpp"
#include "cobeq/commands/load.hpp"
#include "cobeq/commands/suites.hpp"
#include "cobeq/legacy/confirm.hpp"
#include "cobeq/suite/origin.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::commands {
namespace {

/// `answers` has one for each of the suite's fixtures.
suite::Evidence judge(const suite::Suite& suite, const std::string& command,
                      std::span<const target::Answer> answers) {
  suite::Evidence evidence{suite::EvidenceKind::Run, suite.decision, command};
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  const target::FieldKinds kinds = target::kindsOf(suite);
  for (size_t i = 0; i < answers.size(); ++i) {
    suite::FixtureResult result{suite.fixtures[i].id, hashes[i], suite::Status::Failed};
    if (const auto* silence = std::get_if<target::NoAnswer>(&answers[i])) {
      result.cause = silence->cause;
      if (!silence->wasAsked) result.status = suite::Status::Skipped;
    } else {
      result.differences =
          target::compare(suite.fixtures[i].expect, std::get<suite::Object>(answers[i]), kinds,
                          suite.normalisations);
      if (result.differences.empty()) result.status = suite::Status::Passed;
    }
    evidence.results.push_back(std::move(result));
  }
  return evidence;
}

std::vector<suite::Evidence> runCommand(std::span<const LoadedSuite> suites,
                                        const RunOptions& options, const Console& console) {
  std::vector<const suite::Object*> givens;
  for (const LoadedSuite& loaded : suites) {
    for (const suite::Fixture& fixture : loaded.suite.fixtures) givens.push_back(&fixture.given);
  }
  const auto showProgress = [&](size_t done) {
    console.progress(fmt::format("asked {} of {} fixtures", done, givens.size()));
  };
  const std::vector<target::Answer> answers = target::ask(
      {options.command, std::chrono::seconds(options.timeoutSeconds), console.log, showProgress},
      givens);
  std::vector<suite::Evidence> all;
  std::span<const target::Answer> left = answers;
  for (const LoadedSuite& loaded : suites) {
    all.push_back(judge(loaded.suite, options.command, left.first(loaded.suite.fixtures.size())));
    left = left.subspan(loaded.suite.fixtures.size());
  }
  return all;
}

/// In a folder, the file that has the name of the suite's own source.
std::filesystem::path versionOf(const suite::Suite& suite, const std::filesystem::path& cobol) {
  if (!std::filesystem::is_directory(cobol)) return cobol;
  return cobol / std::filesystem::path(suite.source).filename();
}

std::vector<suite::Evidence> runCobol(std::span<const LoadedSuite> suites,
                                      const RunOptions& options, const Console& console) {
  const legacy::Compiler compiler = legacy::findCompiler();
  const legacy::ConfirmSettings settings{
      .threads = threadCount(options.jobs),
      .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds),
      .progress = console.progress};
  std::vector<suite::Evidence> all;
  for (const LoadedSuite& loaded : suites) {
    const std::filesystem::path source = versionOf(loaded.suite, options.cobol);
    const Loaded version = loadOtherVersion(loaded.suite, loaded.path, source);
    console.diagnoseAll(version.warnings);
    const std::string hash =
        skeletonOf(version, suite::outFolderOf(loaded.path)).suite.origin.sourceHash;
    all.push_back(legacy::runTarget(compiler, loaded.suite, version.decision,
                                    fmt::format("{} (source hash {})", source.string(), hash),
                                    settings));
  }
  return all;
}

std::string describeRun(const std::string& name, const suite::Tally& tally, bool isCobol) {
  std::string line =
      fmt::format("{}: {} of {} fixtures passed", name, tally.passed, tally.fixtures());
  if (tally.failed != 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.skipped != 0) {
    line += fmt::format(", {} {}", tally.skipped,
                        isCobol ? "skipped since only a mainframe can tell"
                                : "not asked since the target never answered");
  }
  return line + "\n";
}

}  // namespace

Outcome run(const RunOptions& options, const Console& console) {
  const bool isCobol = !options.cobol.empty();
  if (isCobol == !options.command.empty()) {
    throw InputError({}, "run needs one target", "give either --command CMD or --cobol SOURCE");
  }
  const std::vector<LoadedSuite> suites = loadSuites(options.suites);
  for (const LoadedSuite& loaded : suites) {
    // Only a failure needs the inventory, but a bad one should not cost a whole run first.
    loadInventory(loaded);
    for (const auto& file : checkSources(loaded.suite.origin, loaded.path).changed) {
      console.diagnose(sourceHasChanged(loaded, file, Severity::Warning));
    }
  }
  const std::vector<suite::Evidence> results =
      isCobol ? runCobol(suites, options, console) : runCommand(suites, options, console);

  Outcome outcome;
  std::string totals;
  suite::Tally all;
  for (size_t index = 0; index < suites.size(); ++index) {
    const suite::Evidence& evidence = results[index];
    const std::filesystem::path path = evidencePath(suites[index].path, evidence.kind);
    writeEvidence(path, evidence);
    suite::Tally tally;
    tally.add(evidence);
    all.add(evidence);
    outcome.text += explainFailures(suites[index], evidence);
    totals += describeRun(evidence.decision, tally, isCobol);
    for (const std::string& note : evidence.notes) totals += fmt::format("  {}\n", note);
    if (tally.failed != 0) totals += fmt::format("  every difference is in {}\n", path.string());
  }
  outcome.text += totals + (suites.size() > 1 ? describeRun("In all", all, isCobol) : "");
  outcome.summary = toSummary(all);
  if (all.fixtures() == 0) {
    console.diagnose({Severity::Error,
                      {},
                      "there is no fixture to check",
                      "the inventory says why `cobeq generate` reached no rule"});
  }
  // A fixture that a compiled target skips has still been held to GnuCOBOL's answer.
  if (all.passed == 0 || all.failed != 0 || (!isCobol && all.skipped != 0)) {
    outcome.status = ExitStatus::Differs;
  }
  return outcome;
}

}  // namespace cobeq::commands
