#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/formats/origin.hpp"
#include "cobeq/report/stored_failures.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/credentials.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
namespace {

using formats::EvidenceKind;
using formats::FixtureResult;
using formats::Status;

constexpr const char* refutedBefore = "an earlier run on the mainframe refuted it";

/// What one suite's check has come to.
struct Hearing {
  formats::Evidence evidence;       ///< With a result for each fixture, in their order.
  std::vector<std::string> notRun;  ///< The fixtures that should have had an answer.
  std::filesystem::path path;       ///< Of the evidence.
  std::string place;                ///< Completes "fixtures confirmed ...".
};

/// Adds to what the mainframe has said before. A skipped fixture keeps the result that it had, and
/// the results of fixtures that the suite has lost stay in the file.
void keepMainframeEvidence(Hearing& hearing, const project::LoadedSuite& loaded) {
  hearing.path = evidencePath(loaded.path, EvidenceKind::Mainframe);
  hearing.place = "on a mainframe";
  formats::Evidence& evidence = hearing.evidence;
  formats::Evidence earlier = formats::readEvidence(hearing.path).value_or(evidence);
  if (earlier.kind != EvidenceKind::Mainframe) {
    throw InputError({hearing.path.string()}, "this file holds the results of another command",
                     "move it away");
  }
  // Its results would get a new seal.
  if (earlier.isEdited) {
    throw InputError({hearing.path.string()}, "this evidence was edited",
                     "restore it, or move it away");
  }
  std::map<std::string, const FixtureResult*> byHash;
  for (const FixtureResult& result : earlier.results) byHash[result.hash] = &result;
  std::set<std::string> current;
  for (FixtureResult& result : evidence.results) {
    current.insert(result.hash);
    const auto found = byHash.find(result.hash);
    if (found == byHash.end() || found->second->status == Status::Skipped) continue;
    const FixtureResult& old = *found->second;
    if (result.status == Status::Skipped) {
      result = {result.id, result.hash, old.status, old.cause, old.differences};
      std::erase(hearing.notRun, result.id);
    } else if (result.status == Status::Passed &&
               (old.status == Status::Failed || old.cause.ends_with(refutedBefore))) {
      result.cause += (result.cause.empty() ? "" : "; ") + std::string(refutedBefore);
    }
  }
  formats::Evidence kept = evidence;
  for (const FixtureResult& result : earlier.results) {
    if (!current.contains(result.hash) && result.status != Status::Skipped) {
      kept.results.push_back(result);
    }
  }
  for (const std::string& note : earlier.notes) {
    if (std::ranges::count(kept.notes, note) == 0) kept.notes.push_back(note);
  }
  writeEvidence(hearing.path, kept);
}

Hearing hearResults(const project::LoadedSuite& loaded, const harness::zos::Results& results,
                    const Console& console) {
  harness::zos::Finding finding;
  withSubject(loaded, !results.isEbcdic,
              [&](const harness::zos::Subject& subject) { finding = judge(subject, results); });
  if (finding.outdated != 0) {
    console.diagnose({Severity::Warning,
                      {results.path.string()},
                      fmt::format("{} of these results are of an older suite's fixtures, and are "
                                  "left out",
                                  finding.outdated)});
  }
  Hearing hearing{std::move(finding.evidence), std::move(finding.notRun)};
  if (finding.isFromMainframe) {
    keepMainframeEvidence(hearing, loaded);
    return hearing;
  }
  hearing.place = "in a rehearsal, which did not run on a mainframe and is no evidence";
  hearing.evidence.kind = EvidenceKind::Confirm;
  hearing.evidence.target = "a rehearsal of the mainframe kit";
  hearing.path = evidencePath(loaded.path, EvidenceKind::Confirm)
                     .replace_filename(formats::nameOfSuiteFile(loaded.path) + ".rehearsal.json");
  writeEvidence(hearing.path, hearing.evidence);
  return hearing;
}

/// Away from a mainframe, an answer that depends on the platform may be either platform's.
FixtureResult byDriver(const formats::Fixture& fixture, const formats::Object& answer,
                       const target::FieldKinds& kinds, bool isOtherPlatform) {
  FixtureResult result{.differences =
                           target::compareAnswer(fixture.given, fixture.expect, answer, kinds)};
  const bool isSame = result.differences.empty();
  const auto& other = fixture.platform;
  if (isOtherPlatform && other &&
      (isSame || other->expect.empty() ||
       target::compareAnswer(fixture.given, other->expect, answer, kinds).empty())) {
    return {.status = Status::Skipped, .cause = "its answer depends on the platform"};
  }
  if (isOtherPlatform && isSame && !fixture.restsOn.empty()) {
    return {.status = Status::Skipped, .cause = "it rests on what only a mainframe can confirm"};
  }
  if (isSame) result.status = Status::Passed;
  return result;
}

Hearing hearDriver(const project::LoadedSuite& loaded, const ConfirmOptions& options,
                   std::span<const target::Answer> answers) {
  const formats::Suite& suite = loaded.suite;
  Hearing hearing{.place = "by your own driver"};
  formats::Evidence& evidence = hearing.evidence;
  const target::PublicCommand command = target::publicCommandOf(options.command);
  if (options.isMainframe) {
    evidence = {EvidenceKind::Mainframe, suite.decision, harness::zos::mainframeTarget};
    evidence.notes.push_back(
        "A driver of the user's own answered, and the user says that it ran "
        "on a mainframe: " +
        command.text);
  } else {
    evidence = {EvidenceKind::Confirm, suite.decision, "the user's driver: " + command.text};
    evidence.notes.emplace_back("cobeq does not know what the driver ran, or where.");
  }
  evidence.notes.emplace_back("Of a driver's answers, only the keys of `expect` are compared.");
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  const target::FieldKinds kinds = target::kindsOf(suite);
  const bool isOtherPlatform = !options.isMainframe && suite.origin.dialect.name == "ibm";
  for (size_t at = 0; at < answers.size(); ++at) {
    const formats::Fixture& fixture = suite.fixtures[at];
    const auto* answer = std::get_if<formats::Object>(&answers[at]);
    const formats::Value* error = answer != nullptr ? formats::find(*answer, "$error") : nullptr;
    FixtureResult result;
    if (answer != nullptr && error == nullptr) {
      result = byDriver(fixture, *answer, kinds, isOtherPlatform);
    } else {
      result.cause = error != nullptr ? "the driver answered " + target::excerptOf(*error)
                                      : std::get<target::NoAnswer>(answers[at]).cause;
      // A link that fails refutes nothing, and must not cost a result that the mainframe has given.
      if (options.isMainframe) {
        result.status = Status::Skipped;
        hearing.notRun.push_back(fixture.id);
      }
    }
    result.id = fixture.id;
    result.hash = hashes[at];
    evidence.results.push_back(std::move(result));
  }
  if (options.isMainframe) {
    // These answers stay as they are, since a reviewer may adopt them.
    keepMainframeEvidence(hearing, loaded);
  } else {
    command.credentials.hideIn(evidence);
    hearing.path = evidencePath(loaded.path, evidence.kind);
    writeEvidence(hearing.path, evidence);
  }
  return hearing;
}

std::vector<target::Answer> askDriver(const std::vector<project::LoadedSuite>& suites,
                                      const ConfirmOptions& options, const Console& console) {
  std::vector<const formats::Object*> givens;
  for (const project::LoadedSuite& loaded : suites) {
    if (options.isMainframe) requireMainframeDialect(loaded);
    project::refuseChangedSource(loaded);
    for (const formats::Fixture& fixture : loaded.suite.fixtures) givens.push_back(&fixture.given);
  }
  const auto showProgress = [&](size_t done) {
    console.progress(fmt::format("asked {} of {} fixtures", done, givens.size()));
  };
  return target::ask(
      {options.command, std::chrono::seconds(options.timeoutSeconds), console.log, showProgress},
      givens);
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
      hearings[&loaded] = hearDriver(loaded, options, std::span(answers).subspan(done, count));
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
