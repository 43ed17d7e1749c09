// `cobeq keep`. It reads the evidence of `run` and `fuzz` alone, so that no recorded value of a
// replay can reach a suite.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/app/commands/fuzz.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fuzz_run.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/ledger/update_suite.hpp"

namespace cobeq::commands {
namespace {

std::vector<formats::Cause> storedCausesOf(const std::filesystem::path& suiteFile) {
  std::vector<formats::Cause> causes;
  if (auto run = formats::readEvidence(evidencePath(suiteFile, formats::EvidenceKind::Run));
      run && !run->isEdited)
    causes = std::move(run->causes);
  if (auto fuzzed = formats::readFuzzRun(suiteFile))
    std::ranges::move(fuzzed->causes, std::back_inserter(causes));
  return causes;
}

/// For `generate --add`.
std::string linesToAdd(const formats::Suite& suite, std::span<const formats::Cause> causes) {
  std::string lines;
  std::set<std::string> known;
  for (const formats::Fixture& fixture : suite.fixtures)
    known.insert(formats::hashOfGiven(fixture.given));
  for (const formats::Cause& cause : causes) {
    const auto add = [&](const formats::Object& given, const std::string& why) {
      if (given.empty() || !known.insert(formats::hashOfGiven(given)).second) return;
      lines +=
          formats::toJsonLine({formats::Members().add("why", why).add("given", given).take()}) +
          "\n";
    };
    add(cause.after, "a new system answered the next fixture wrongly after this one");
    add(cause.given, "a new system differed here" +
                         (cause.when.empty() ? "" : ", when " + join(cause.when, " and ")));
  }
  return lines;
}

/// Returns the ids of the new fixtures.
std::vector<std::string> addInputs(const project::LoadedSuite& stored, const std::string& lines,
                                   size_t threads, const Console& console) {
  project::refuseChangedSource(stored);
  const ScratchFolder scratch;
  const ledger::UpdateOptions options{.add = scratch.path() / "causes.jsonl"};
  writeFile(*options.add, lines);
  const ledger::Update update =
      ledger::updateSuite(project::loadOfSuite(stored.suite, stored.path, true),
                          formats::outFolderOf(stored.path), options, threads, console);
  if (update.result == ledger::Update::Result::Refused) {
    throw InputError({stored.path.string()}, "the suite is not up to date, so nothing was added",
                     "see what `cobeq generate` says of it");
  }
  std::vector<std::string> ids;
  const auto earlier = formats::indexById(stored.suite.fixtures);
  for (const formats::Fixture& fixture : update.made.suite.fixtures) {
    if (fixture.isOwn && !earlier.contains(fixture.id)) ids.push_back(fixture.id);
  }
  return ids;
}

}  // namespace

Outcome keep(const KeepOptions& options, const Console& console) {
  std::set<std::string> wanted;
  for (const std::string& id : splitNames(options.causes)) wanted.insert(upperCase(trim(id)));
  std::set<std::string> unknown = wanted;
  std::vector<std::pair<std::filesystem::path, std::vector<formats::Cause>>> chosen;
  for (const std::filesystem::path& file : project::suiteFiles(options.suites)) {
    std::vector<formats::Cause> causes = storedCausesOf(file);
    std::erase_if(causes, [&](const formats::Cause& one) {
      return !wanted.empty() && !wanted.contains(one.id);
    });
    for (const formats::Cause& cause : causes) unknown.erase(cause.id);
    if (!causes.empty()) chosen.emplace_back(file, std::move(causes));
  }
  if (chosen.empty() || !unknown.empty()) {
    throw InputError(
        {},
        "the last `cobeq run` and `cobeq fuzz` have no cause" +
            (unknown.empty() ? "" : " " + *unknown.begin()),
        "a cause of `replay` cannot be kept, since its input is made from a production record");
  }
  Outcome outcome;
  std::vector<std::string> added;
  for (const auto& [file, causes] : chosen) {
    const project::LoadedSuite stored = project::loadOnlySuite(file);
    const std::string lines = linesToAdd(stored.suite, causes);
    const std::vector<std::string> ids =
        lines.empty() ? std::vector<std::string>()
                      : addInputs(stored, lines, threadCount(options.jobs), console);
    outcome.text +=
        ids.empty()
            ? fmt::format("{}: the suite has these inputs already\n", stored.suite.decision)
            : fmt::format("{}: added {} ({}); `cobeq confirm` and `cobeq run` check them\n",
                          stored.suite.decision, counted(ids.size(), "fixture"), fewOf(ids, 8));
    added.insert(added.end(), ids.begin(), ids.end());
  }
  outcome.summary = formats::Members().add("added", added.size()).add("fixtures", added).take();
  return outcome;
}

}  // namespace cobeq::commands
