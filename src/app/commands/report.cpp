#include "cobeq/app/commands/report.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "cobeq/app/commands/hand_edits.hpp"
#include "cobeq/base/drafts.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/unfinished_run.hpp"
#include "removals.hpp"
#include "report_estate.hpp"

namespace cobeq::commands {
namespace {

std::optional<formats::Evidence> loadEvidence(const LoadedSuite& loaded,
                                              formats::EvidenceKind kind) {
  const std::filesystem::path path = evidencePath(loaded.path, kind);
  std::optional<formats::Evidence> evidence = formats::readEvidence(path);
  if (evidence && evidence->kind != kind) {
    throw InputError({path.string()}, "this file holds the results of another command",
                     "delete it, and repeat `cobeq confirm` and `cobeq run`");
  }
  return evidence;
}

/// The evidence that was signed for is still there, but no longer counts.
void outdateSignOffs(formats::History& history) {
  for (formats::EntryStanding& one : history) {
    if (one.entry.kind != formats::EntryKind::SignOff || one.state != formats::EntryState::InForce)
      continue;
    one.state = formats::EntryState::Stale;
    one.why = "the source or the configuration has changed since";
  }
}

report::Dossier loadDossier(LoadedSuite loaded, const Console& console) {
  std::optional<formats::Inventory> inventory = loadInventory(loaded);
  if (!inventory) {
    throw InputError({loaded.path.string()},
                     fmt::format("the suite's inventory, rules/{}.rules.json, is missing",
                                 formats::nameOfSuiteFile(loaded.path)),
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  report::Dossier dossier;
  dossier.inventory = std::move(*inventory);
  dossier.confirmation = loadEvidence(loaded, formats::EvidenceKind::Confirm);
  dossier.run = loadEvidence(loaded, formats::EvidenceKind::Run);
  dossier.source = sourceStateOf(loaded);
  dossier.hasEditedInventory = hasEditedInventory(loaded);
  console.diagnoseAll(changesOfSource(loaded, dossier.source, Severity::Warning));
  recoverRemovals(loaded, dossier.inventory);
  if (const auto change = formats::checkTerms(loaded.suite, loaded.path)) {
    console.diagnose(*change);
    dossier.hasOtherTerms = true;
  }
  dossier.mainframe = loadEvidence(loaded, formats::EvidenceKind::Mainframe);
  HandEdits edits = handEditsOf(loaded.suite, &dossier.inventory);
  console.diagnoseAll(edits.diagnostics(loaded.path));
  dossier.editedFixtures = std::move(edits.changed);
  dossier.areSealsChecked = true;
  dossier.history = readHistory(loaded.suite, dossier.inventory, loaded.path);
  if (dossier.source.changed.empty() && !dossier.hasOtherTerms) {
    dossier.mutation = readMutationScore(loaded.suite, loaded.path);
  } else {
    outdateSignOffs(dossier.history);
  }
  dossier.parallelRuns = readParallelRuns(loaded.suite, loaded.path);
  for (formats::ParallelRun& run : dossier.parallelRuns)
    run.isStale = run.isStale || !dossier.source.changed.empty() || dossier.hasOtherTerms;
  for (auto& [name, lines] : readFilesOfRules(loaded, dossier.inventory)) {
    dossier.texts.push_back({name, std::move(lines)});
  }
  dossier.suite = std::move(loaded.suite);
  return dossier;
}

std::string formatOfReport(const ReportOptions& options) {
  if (!options.format.empty()) return options.format;
  const std::string extension = lowerCase(options.output.extension().string());
  if (extension == ".pdf" || extension == ".xlsx" || extension == ".docx") {
    throw InputError({options.output.string()}, "cobeq writes no report of this kind",
                     "name a .html, .md, .csv or .json file; a browser prints the HTML as PDF");
  }
  if (extension == ".html" || extension == ".htm") return "html";
  return extension == ".csv" || extension == ".json" ? extension.substr(1) : "markdown";
}

bool hasFailed(const report::Assessment& one) {
  return gateOf(one.dossier.parallelRuns, one.dossier.history).blockingGroups > 0 ||
         std::ranges::any_of(one.dossier.parallelRuns, formats::isUnfinished) ||
         !one.run.failures.empty() || !one.confirmation.failures.empty() ||
         !one.mainframe.failures.empty() || !one.editedFixtures.empty() ||
         one.dossier.hasEditedInventory;
}

void refuseToOverwriteInput(const std::filesystem::path& output) {
  const std::string name = output.filename().string();
  for (const char* ending : {".fixtures.json", ".rules.json", ".confirm.json", ".run.json",
                             ".mainframe.json", ".mutation.json", ".parallel.json", ".ledger"}) {
    if (!name.ends_with(ending)) continue;
    throw InputError({output.string()}, "a report under this name would replace what it is made of",
                     "choose another, such as report.json");
  }
}

}  // namespace

report::Assessment assessSuite(LoadedSuite loaded, const Console& console) {
  return report::assess(loadDossier(std::move(loaded), console));
}

report::Imprint imprintOfToday(const std::string& version) {
  return {version, fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))};
}

void checkReportOptions(const ReportOptions& options) {
  formatOfReport(options);
  refuseToOverwriteInput(options.output);
}

Outcome report(const ReportOptions& options, const Console& console) {
  checkReportOptions(options);
  const std::string format = formatOfReport(options);
  const report::Imprint imprint = imprintOfToday(options.version);
  const auto render = [&](std::span<const report::Assessment> some,
                          std::span<const report::LeftOut> without) {
    return format == "json"   ? formats::toJsonFile({report::toJson(some, without)})
           : format == "csv"  ? report::toCsv(some)
           : format == "html" ? report::toHtml(some, imprint, without)
                              : report::toMarkdown(some, imprint, without);
  };
  const std::vector<std::filesystem::path> files = suiteFiles(options.suites);
  const std::vector<std::filesystem::path> pages = pagesOf(options, format, files);
  removeDrafts(pages);
  const auto writePage = [&](size_t at, report::Assessment& one) {
    if (pages.empty()) return;
    writeFile(pages[at], render({&one, 1}, {}));
    one.page = (pages[at].parent_path().filename() / pages[at].filename()).string();
    if (!options.wantsDetails) report::dropDetails(one);
  };
  const auto [decisions, leftOut, hasBadInput] = assessEstate(files, options, writePage, console);
  Outcome outcome;
  if (std::ranges::any_of(decisions, hasFailed)) outcome.status = ExitStatus::Differs;
  if (hasBadInput) outcome.status = ExitStatus::BadInput;
  outcome.text = render(decisions, leftOut);
  outcome.summary = options.wantsDetails ? report::toJson(decisions, leftOut)
                                         : report::toJson(report::totalsOf(decisions));
  if (!options.output.empty()) {
    writeFile(options.output, outcome.text);
    outcome.text = fmt::format(
        "{}\n{}\nWrote {}{}\n", headline(report::totalsOf(decisions)),
        conclusionOf(decisions, leftOut.size()).text(), options.output.string(),
        pages.empty() ? ""
                      : ", and a page for each decision in " + pages[0].parent_path().string());
  }
  return outcome;
}

}  // namespace cobeq::commands
