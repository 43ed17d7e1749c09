#include "cobeq/commands/run.hpp"

#include <fmt/core.h>

#include "cobeq/commands/suites.hpp"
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

std::string describeRun(const std::string& name, const suite::Tally& tally) {
  std::string line =
      fmt::format("{}: {} of {} fixtures passed", name, tally.passed, tally.fixtures());
  if (tally.failed != 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.skipped != 0) {
    line += fmt::format(", {} not asked since the target never answered", tally.skipped);
  }
  return line + "\n";
}

}  // namespace

Outcome run(const RunOptions& options, const Console& console) {
  const std::vector<LoadedSuite> suites = loadSuites(options.suites);
  std::vector<const suite::Object*> givens;
  for (const LoadedSuite& loaded : suites) {
    // Only a failure needs the inventory, but a bad one should not cost a whole run first.
    loadInventory(loaded);
    for (const auto& file : checkSources(loaded.suite.origin, loaded.path).changed) {
      console.diagnose(sourceHasChanged(loaded, file, Severity::Warning));
    }
    for (const suite::Fixture& fixture : loaded.suite.fixtures) givens.push_back(&fixture.given);
  }
  const auto showProgress = [&](size_t done) {
    console.progress(fmt::format("asked {} of {} fixtures", done, givens.size()));
  };
  const std::vector<target::Answer> answers = target::ask(
      {options.command, std::chrono::seconds(options.timeoutSeconds), console.log, showProgress},
      givens);

  Outcome outcome;
  std::string totals;
  suite::Tally all;
  for (const LoadedSuite& loaded : suites) {
    const suite::Evidence evidence =
        judge(loaded.suite, options.command,
              std::span(answers).subspan(all.fixtures(), loaded.suite.fixtures.size()));
    const std::filesystem::path path = evidencePath(loaded.path, evidence.kind);
    writeEvidence(path, evidence);
    suite::Tally tally;
    tally.add(evidence);
    all.add(evidence);
    outcome.text += explainFailures(loaded, evidence);
    totals += describeRun(loaded.suite.decision, tally);
    if (tally.failed != 0) totals += fmt::format("  every difference is in {}\n", path.string());
  }
  outcome.text += totals + (suites.size() > 1 ? describeRun("In all", all) : "");
  outcome.summary = toSummary(all);
  if (all.fixtures() == 0) {
    console.diagnose({Severity::Error,
                      {},
                      "there is no fixture to check",
                      "the inventory says why `cobeq generate` reached no rule"});
  }
  if (all.fixtures() == 0 || all.passed != all.fixtures()) outcome.status = ExitStatus::Differs;
  return outcome;
}

}  // namespace cobeq::commands
