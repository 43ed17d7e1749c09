#include "cobeq/report/dossier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/progress.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/project/removals.hpp"
#include "cobeq/project/source_lines.hpp"
#include "cobeq/report/parallel_run.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/report/summary.hpp"
#include "wording/plain_words.hpp"

namespace cobeq::report {
namespace fs = std::filesystem;
namespace {

std::optional<formats::Evidence> loadEvidence(const project::LoadedSuite& loaded,
                                              formats::EvidenceKind kind) {
  const fs::path path = evidencePath(loaded.path, kind);
  std::optional<formats::Evidence> evidence = formats::readEvidence(path);
  if (evidence && evidence->kind != kind) {
    throw InputError({path.string()}, "this file holds the results of another command",
                     "delete it, and repeat `cobeq confirm` and `cobeq run`");
  }
  return evidence;
}

/// The evidence that was signed for is still there, but no longer counts.
void outdateSignOffs(ledger::History& history) {
  for (ledger::EntryStanding& one : history) {
    if (one.entry.kind != ledger::EntryKind::SignOff || one.state != ledger::EntryState::InForce)
      continue;
    one.state = ledger::EntryState::Stale;
    one.why = "the source or the configuration has changed since";
  }
}

/// An inventory may be older than its record of removals. Its configuration and source still tell.
/// Returns whether it has tried to build the program for that.
bool recoverRemovals(const project::LoadedSuite& stored, formats::Inventory& inventory) {
  if (!inventory.removedInputs.empty() || !inventory.removedOutputs.empty()) return false;
  const std::optional<formats::DecisionConfiguration> wanted = configurationOf(stored);
  if (!wanted || (wanted->inputs.remove.empty() && wanted->outputs.remove.empty())) return false;
  try {
    const ledger::AppliedLedger decided = ledger::applyLedgerOf(stored);
    const std::vector<analysis::Field>& outputs = decided.model().decision.interface.outputs;
    // A removal that is newer than the suite has taken nothing out of it.
    const auto isStillCompared = [&](const std::string& key) {
      return std::ranges::count(outputs, key, &analysis::Field::key) > 0;
    };
    if (std::ranges::all_of(inventory.outputs, isStillCompared))
      project::recordRemovals(decided.model(), inventory);
  } catch (const InputError&) {
    // Without the source, it is not known which rules set them.
    project::recordRemovedNames(*wanted, inventory);
  }
  return true;
}

/// Whether an amendment has replaced a name that no rule uses any more.
bool hasLostName(const Dossier& dossier) {
  std::set<std::string_view> lost;
  for (const ledger::EntryStanding& one : dossier.history) {
    if (one.state != ledger::EntryState::InForce) continue;
    for (const std::string_view token : tokensOf(one.entry.was)) {
      if (token.find_first_not_of("0123456789.+-") != std::string_view::npos) lost.insert(token);
    }
  }
  for (const formats::InventoryRule& rule : dossier.inventory.rules) {
    for (const auto* texts : {&rule.when, &rule.then}) {
      for (size_t at = 0; at < texts->size() && !lost.empty(); ++at) {
        for (const std::string_view token : tokensOf((*texts)[at])) lost.erase(token);
      }
    }
  }
  return !lost.empty();
}

/// An inventory has only the constants that the amended rules use. A reader needs the old values
/// too.
void recoverConstants(const project::LoadedSuite& stored, Dossier& dossier) {
  if (!dossier.source.changed.empty() || !hasLostName(dossier)) return;
  std::vector<formats::Constant>& known = dossier.inventory.constants;
  try {
    const ledger::AppliedLedger decided = ledger::applyLedgerOf(stored);
    for (formats::Constant& one : analysis::describeConstants(decided.legacy.decision)) {
      if (std::ranges::count(known, one.reference, &formats::Constant::reference) == 0)
        known.push_back(std::move(one));
    }
  } catch (const InputError&) {
    // Without the source, the report has the constant's name alone.
  }
}

SourcesRead sourcesNamedBy(const project::LoadedSuite& loaded) {
  const formats::Origin& origin = loaded.suite.origin;
  SourcesRead sources{.configuration = origin.configuration};
  std::set<std::string> recorded{loaded.suite.source};
  if (!origin.configuration.empty()) recorded.insert(origin.configuration);
  for (const formats::SourceFile& file : origin.files) recorded.insert(file.path);
  for (const std::string& path : recorded)
    sources.files.push_back(formats::resolvedPath(path, loaded.path));
  return sources;
}

/// It is of this source, of this model, and of just the amendments that are in force.
bool hasCurrentProofOfAmendments(const Dossier& dossier, const formats::Suite& suite) {
  std::vector<uint32_t> entries;
  for (const ledger::EntryStanding& one : dossier.history) {
    if (one.state == ledger::EntryState::Pending) return false;
    if (one.state == ledger::EntryState::InForce && one.entry.kind == ledger::EntryKind::Amend)
      entries.push_back(one.entry.number);
  }
  const std::optional<formats::AmendmentProof>& proof = dossier.inventory.amendmentProof;
  return proof && proof->entries == entries && dossier.source.changed.empty() &&
         !dossier.hasEditedInventory && !formats::isOfEarlierModel(suite);
}

/// A cached report goes stale unless `sources` has all that is read here from outside OUT.
Dossier loadDossier(project::LoadedSuite loaded, std::optional<SourcesRead>& sources,
                    const Console& console) {
  std::optional<formats::Inventory> inventory = project::loadInventory(loaded);
  if (!inventory) {
    throw InputError({loaded.path.string()},
                     fmt::format("the suite's inventory, rules/{}.rules.json, is missing",
                                 formats::nameOfSuiteFile(loaded.path)),
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  Dossier dossier{.suiteFile = loaded.path};
  dossier.inventory = std::move(*inventory);
  dossier.confirmation = loadEvidence(loaded, formats::EvidenceKind::Confirm);
  dossier.run = loadEvidence(loaded, formats::EvidenceKind::Run);
  dossier.source = project::sourceStateOf(loaded, &sources.emplace(sourcesNamedBy(loaded)).lookups);
  dossier.hasEditedInventory = ledger::hasEditedInventory(loaded);
  console.diagnoseAll(project::changesOfSource(loaded, dossier.source, Severity::Warning));
  if (recoverRemovals(loaded, dossier.inventory)) sources.reset();
  if (const auto change = formats::checkNormalisations(loaded.suite, loaded.path)) {
    console.diagnose(*change);
    dossier.hasOtherNormalisations = true;
  }
  dossier.mainframe = loadEvidence(loaded, formats::EvidenceKind::Mainframe);
  ledger::HandEdits edits = ledger::handEditsOf(loaded.suite, &dossier.inventory);
  console.diagnoseAll(edits.diagnostics(loaded.path));
  dossier.editedFixtures = std::move(edits.changed);
  dossier.areSealsChecked = true;
  dossier.history = ledger::readHistory(loaded.suite, dossier.inventory, loaded.path);
  recoverConstants(loaded, dossier);
  if (!hasCurrentProofOfAmendments(dossier, loaded.suite)) dossier.inventory.amendmentProof.reset();
  if (dossier.source.changed.empty() && !dossier.hasOtherNormalisations) {
    dossier.mutation = readMutationScore(loaded.suite, loaded.path);
  } else {
    outdateSignOffs(dossier.history);
  }
  dossier.parallelRuns = ledger::readParallelRuns(loaded.suite, loaded.path);
  for (formats::ParallelRun& run : dossier.parallelRuns)
    run.isStale = run.isStale || !dossier.source.changed.empty() || dossier.hasOtherNormalisations;
  dossier.fuzzRun = ledger::readFuzzRunOf(loaded.suite, loaded.path);
  if (dossier.fuzzRun && (!dossier.source.changed.empty() || dossier.hasOtherNormalisations))
    dossier.fuzzRun->isStale = true;
  project::SourceLines lines(loaded);
  std::set<std::string_view> seen;
  for (const formats::InventoryRule& rule : dossier.inventory.rules) {
    if (seen.insert(rule.file).second && !lines.linesOf(rule.file).empty())
      dossier.texts.push_back({rule.file, lines.linesOf(rule.file)});
  }
  dossier.suite = std::move(loaded.suite);
  return dossier;
}

void noteFreshInputs(const Assessment& assessment, ledger::Entry& entry,
                     std::vector<std::string>& warnings) {
  const Dossier& dossier = assessment.dossier;
  const FreshInputs fresh = freshInputsOf(dossier);
  entry.notes.push_back(fresh.compared == 0
                            ? "fresh inputs: none were compared"
                            : fmt::format("fresh inputs: {} compared, {} differed: {}{}",
                                          fresh.compared, fresh.different,
                                          fresh.isBuildNamed ? "build " : "", fresh.build));
  if (!dossier.fuzzRun) return;
  const std::vector<formats::Cause> open = openCausesOf(*dossier.fuzzRun, dossier.history);
  if (open.empty()) return;
  entry.notes.push_back("differences that fuzzing found are neither mended nor decided: " +
                        fewOf(mapped(open, &formats::Cause::id)));
  warnings.push_back(entry.notes.back());
}

/// What a tally of passed fixtures does not tell.
void noteGaps(const project::LoadedSuite& stored, ledger::Entry& entry,
              std::vector<std::string>& warnings) {
  const Assessment assessment = assessSuite(stored, {});
  const Totals& totals = assessment.totals;
  noteFreshInputs(assessment, entry, warnings);
  for (const Limit& limit : assessment.limits) entry.notes.push_back(limit.sentence);
  if (totals.unproven() == 0 && totals.equalWithGaps == 0) return;
  entry.notes.push_back(headline(totals));
  if (totals.equalWithGaps != 0)
    entry.notes.back() += fmt::format("; of the equal ones, {} with a gap", totals.equalWithGaps);
  if (totals.equalWithGaps != 0 || totals.count(Verdict::Untested) != 0)
    warnings.push_back("the tests leave something open: " + entry.notes.back());
}

struct SuiteReading {
  std::optional<Summary> summary;
  Diagnostics warnings;
  Diagnostics errors;
};

std::optional<Part> tryToRead(const PartRequest& request, const PartReader& read,
                              SuiteReading& reading) {
  try {
    const Console collector{
        .diagnose = [&](const Diagnostic& one) { reading.warnings.push_back(one); }};
    return read(request, collector);
  } catch (const InputError& error) {
    reading.errors = error.diagnostics();
    return std::nullopt;
  }
}

void addOmissions(const fs::path& out, std::set<fs::path>& seen, AssessedEstate& estate) {
  for (const fs::path& file : formats::omissionFiles(out)) {
    if (!seen.insert(fs::weakly_canonical(file)).second) continue;
    const formats::Omission omission = project::openOmission(file);
    // Without the way up from OUT, which says nothing to a reader.
    std::string_view source = omission.source;
    while (source.starts_with("../")) source.remove_prefix(3);
    estate.leftOut.push_back(
        {std::string(source), omission.reason, omission.rules, omission.place, omission.copybooks});
  }
}

}  // namespace

Assessment assessSuite(project::LoadedSuite loaded, const Console& console) {
  std::optional<SourcesRead> sources;
  return assess(loadDossier(std::move(loaded), sources, console));
}

Part readPart(const PartRequest& request, const Console& console) {
  Part part;
  const fs::path& file = request.suiteFile;
  const Assessment assessment =
      assess(loadDossier({file, project::openSuite(file)}, part.sources, console));
  part.summary = summarise(assessment);
  for (const Format format : request.formats)
    part.texts.push_back(textOfPart(assessment, format, request.number, request.isAlone));
  return part;
}

// A suite that cannot be read costs only itself.
AssessedEstate assessEstate(std::span<const PartRequest> requests,
                            std::span<const fs::path> folders, size_t threads,
                            const PartReader& read,
                            const std::function<void(size_t, Part&)>& onEach,
                            const Console& console) {
  std::vector<SuiteReading> readings(requests.size());
  Progress progress("assessing", requests.size(), requests.size());
  std::mutex mutex;
  parallelFor(requests.size(), threads, [&](size_t at, size_t) {
    if (std::optional<Part> part = tryToRead(requests[at], read, readings[at])) {
      part->summary.number = requests[at].number;
      onEach(at, *part);
      readings[at].summary = std::move(part->summary);
    }
    const std::scoped_lock lock(mutex);
    progress.finishOne(1);
    console.progress(progress.line());
  });
  AssessedEstate estate;
  Diagnostics errors;
  for (size_t at = 0; at < requests.size(); ++at) {
    SuiteReading& reading = readings[at];
    console.diagnoseAll(reading.warnings);
    if (reading.summary) {
      estate.decisions.push_back(*std::move(reading.summary));
      estate.places.push_back(at);
      continue;
    }
    estate.leftOut.push_back(
        {requests[at].suiteFile.filename().string(), reading.errors.front().message});
    errors.insert(errors.end(), reading.errors.begin(), reading.errors.end());
  }
  if (estate.decisions.empty()) throw InputError(std::move(errors));
  console.diagnoseAll(errors);
  estate.hasBadInput = !errors.empty();
  std::set<fs::path> seen;
  for (const fs::path& argument : folders) addOmissions(argument, seen, estate);
  if (!estate.leftOut.empty()) {
    console.diagnose(
        {Severity::Warning,
         {},
         fmt::format("the report leaves out {} of the estate's programs", estate.leftOut.size()),
         "its section on the estate says which, and why"});
  }
  return estate;
}

ledger::Assessor assessor() {
  return {noteGaps, [](const formats::DifferenceGroup& group) { return describe(group); },
          [](const formats::ParallelRun& run) { return headline(run); }};
}

}  // namespace cobeq::report
