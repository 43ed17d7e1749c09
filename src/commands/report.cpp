#include "cobeq/commands/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/commands/suites.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/suite/terms.hpp"

namespace cobeq::commands {
namespace {

std::optional<suite::Evidence> loadEvidence(const LoadedSuite& loaded, suite::EvidenceKind kind) {
  const std::filesystem::path path = evidencePath(loaded.path, kind);
  std::optional<suite::Evidence> evidence = suite::readEvidence(path);
  if (evidence && evidence->kind != kind) {
    throw InputError({path.string()}, "this file holds the results of another command",
                     "delete it, and repeat `cobeq confirm` and `cobeq run`");
  }
  return evidence;
}

report::Dossier loadDossier(LoadedSuite loaded, const Console& console) {
  std::optional<suite::Inventory> inventory = loadInventory(loaded);
  if (!inventory) {
    throw InputError({loaded.path.string()},
                     fmt::format("the suite's inventory, rules/{}.rules.json, is missing",
                                 suite::nameOfSuiteFile(loaded.path)),
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  report::Dossier dossier{.inventory = std::move(*inventory),
                          .confirmation = loadEvidence(loaded, suite::EvidenceKind::Confirm),
                          .run = loadEvidence(loaded, suite::EvidenceKind::Run),
                          .source = checkSources(loaded.suite.origin, loaded.path)};
  for (const auto& file : dossier.source.changed) {
    console.diagnose(sourceHasChanged(loaded, file, Severity::Warning));
  }
  if (const auto change = suite::checkTerms(loaded.suite, loaded.path)) {
    console.diagnose(*change);
    dossier.hasOtherTerms = true;
  }
  dossier.mainframe = loadEvidence(loaded, suite::EvidenceKind::Mainframe);
  dossier.suite = std::move(loaded.suite);
  return dossier;
}

bool wantsJson(const ReportOptions& options) {
  if (!options.format.empty()) return options.format == "json";
  const std::string extension = lowerCase(options.output.extension().string());
  if (extension == ".html" || extension == ".htm" || extension == ".csv") {
    throw InputError({options.output.string()}, "cobeq writes no report of this kind",
                     "name a .md or .json file, or give --format");
  }
  return extension == ".json";
}

void refuseToOverwriteInput(const std::filesystem::path& output) {
  const std::string name = output.filename().string();
  for (const char* ending :
       {".fixtures.json", ".rules.json", ".confirm.json", ".run.json", ".mainframe.json"}) {
    if (!name.ends_with(ending)) continue;
    throw InputError({output.string()}, "a report under this name would replace what it is made of",
                     "choose another, such as report.json");
  }
}

}  // namespace

Outcome report(const ReportOptions& options, const Console& console) {
  const bool asJson = wantsJson(options);
  refuseToOverwriteInput(options.output);
  std::vector<report::Assessment> decisions;
  for (LoadedSuite& loaded : loadSuites(options.suites)) {
    decisions.push_back(report::assess(loadDossier(std::move(loaded), console)));
  }
  const bool differs = std::ranges::any_of(decisions, [](const report::Assessment& one) {
    return !one.run.failures.empty() || !one.confirmation.failures.empty() ||
           !one.mainframe.failures.empty();
  });
  Outcome outcome{differs ? ExitStatus::Differs : ExitStatus::Holds, report::toJson(decisions)};
  outcome.text = asJson ? suite::toJsonFile({outcome.summary}) : report::toMarkdown(decisions);
  if (!options.output.empty()) {
    writeFile(options.output, outcome.text);
    outcome.text = fmt::format("{}\nWrote {}\n", headline(report::totalsOf(decisions)),
                               options.output.string());
  }
  return outcome;
}

}  // namespace cobeq::commands
