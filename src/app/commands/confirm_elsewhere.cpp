#include <fmt/core.h>

#include <map>

#include "cobeq/formats/origin.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/report/failures.hpp"
#include "mainframe.hpp"
#include "targets.hpp"

namespace cobeq::commands {
namespace {

using formats::EvidenceKind;
using formats::Status;

/// What one suite's check has come to.
struct Hearing : harness::Finding {
  std::filesystem::path path;  ///< Of the evidence.
  std::string place;           ///< Completes "fixtures confirmed ...".
};

/// `path` and `place` are for a finding that is not a mainframe's.
Hearing kept(Hearing hearing, const project::LoadedSuite& loaded) {
  if (hearing.evidence.kind == EvidenceKind::Mainframe) {
    hearing.path = evidencePath(loaded.path, EvidenceKind::Mainframe);
    hearing.place = "on a mainframe";
  }
  const bool adds = hearing.evidence.kind == EvidenceKind::Mainframe;
  keep(hearing, hearing.path, adds ? project::openEvidence(hearing.path) : std::nullopt);
  return hearing;
}

Hearing hearResults(const project::LoadedSuite& loaded, const harness::zos::Results& results,
                    const Console& console) {
  harness::Finding finding;
  withSubject(loaded, !results.isEbcdic,
              [&](const harness::zos::Subject& subject) { finding = judge(subject, results); });
  if (finding.outdated != 0) {
    console.diagnose({Severity::Warning,
                      {results.path.string()},
                      fmt::format("{} of these results are of an older suite's fixtures, and are "
                                  "left out",
                                  finding.outdated)});
  }
  return kept({std::move(finding),
               evidencePath(loaded.path, EvidenceKind::Confirm)
                   .replace_filename(formats::nameOfSuiteFile(loaded.path) + ".rehearsal.json"),
               "in a rehearsal, which did not run on a mainframe and is no evidence"},
              loaded);
}

std::vector<target::Answer> askDriver(const std::vector<project::LoadedSuite>& suites,
                                      const ConfirmOptions& options, const Console& console) {
  std::vector<const formats::Object*> givens;
  for (const project::LoadedSuite& loaded : suites) {
    if (options.isMainframe) requireMainframeDialect(loaded);
    project::refuseChangedSource(loaded);
    for (const formats::Fixture& fixture : loaded.suite.fixtures) givens.push_back(&fixture.given);
  }
  return answersOfCommand(options.command, options.timeoutSeconds, givens, console);
}

const project::LoadedSuite& ownerOf(const harness::zos::Results& results,
                                    const std::vector<project::LoadedSuite>& suites) {
  const project::LoadedSuite* owner = nullptr;
  for (const project::LoadedSuite& loaded : suites) {
    if (!belongsTo(results, loaded.suite)) continue;
    if (owner == nullptr || loaded.suite.decision == results.decision) owner = &loaded;
  }
  if (owner != nullptr) return *owner;
  throw InputError({results.path.string()},
                   "these are the results of another suite, that of " + results.decision,
                   "name the suite that the kit was exported from");
}

std::string describeHearing(const Hearing& hearing) {
  const formats::Evidence& evidence = hearing.evidence;
  formats::Tally tally;
  tally.add(evidence);
  std::string text = fmt::format("{}: {} of {} fixtures confirmed {}", evidence.decision,
                                 tally.passed, tally.fixtures(), hearing.place);
  if (tally.failed != 0) text += fmt::format("; {} failed", tally.failed);
  text += '\n';
  for (const harness::zos::Remark& remark :
       harness::zos::remarksOn(evidence.results, Status::Skipped)) {
    text += "  skipped " + describe(remark) + "\n";
  }
  for (const harness::zos::Remark& remark :
       harness::zos::remarksOn(evidence.results, Status::Passed)) {
    text += "  of those that passed, " + describe(remark) + "\n";
  }
  if (!hearing.notRun.empty()) {
    text += fmt::format("  the run is not complete: {} fixtures have had no answer yet\n",
                        hearing.notRun.size());
  }
  if (tally.failed != 0)
    text += fmt::format("  every difference is in {}\n", hearing.path.string());
  return text;
}

void checkUsage(const ConfirmOptions& options) {
  if (!options.results.empty() && !options.command.empty()) {
    throw InputError({}, "--results and --command are two ways to reach the legacy program",
                     "give one of them");
  }
  if (options.isMainframe && options.command.empty()) {
    throw InputError({}, "--mainframe says where the driver of --command runs",
                     "leave it out; a kit's results show by themselves where they were made");
  }
}

}  // namespace

Outcome confirmElsewhere(const ConfirmOptions& options, const Console& console) {
  checkUsage(options);
  const std::vector<project::LoadedSuite> suites = project::loadLegacySuites(options.suites);
  for (const project::LoadedSuite& loaded : suites) project::loadInventory(loaded);
  std::map<const project::LoadedSuite*, Hearing> hearings;
  for (const std::filesystem::path& path : options.results) {
    const harness::zos::Results results = harness::zos::readResults(path);
    const project::LoadedSuite& owner = ownerOf(results, suites);
    hearings[&owner] = hearResults(owner, results, console);
  }
  if (!options.command.empty()) {
    const std::vector<target::Answer> answers = askDriver(suites, options, console);
    size_t done = 0;
    for (const project::LoadedSuite& loaded : suites) {
      const size_t count = loaded.suite.fixtures.size();
      hearings[&loaded] =
          kept({harness::judgeOwnDriver(loaded.suite, std::span(answers).subspan(done, count),
                                        options.command, options.isMainframe),
                evidencePath(loaded.path, EvidenceKind::Confirm), "by your own driver"},
               loaded);
      done += count;
    }
  }
  Outcome outcome;
  std::string totals;
  formats::Tally all;
  bool isComplete = true;
  for (const auto& [loaded, hearing] : hearings) {
    outcome.text += report::explainFailures(*loaded, hearing.evidence);
    totals += describeHearing(hearing);
    all.add(hearing.evidence);
    isComplete = isComplete && hearing.notRun.empty();
  }
  outcome.text += totals;
  outcome.summary = toSummary(all);
  if (all.passed == 0 || all.failed != 0 || !isComplete || (options.strict && all.skipped != 0)) {
    outcome.status = ExitStatus::Differs;
  }
  return outcome;
}

}  // namespace cobeq::commands
