#include "cobeq/app/commands/report.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/report/dossier.hpp"

namespace cobeq::commands {
namespace {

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

/// Of inventories, which are about as large as their HTML. A browser is slow to open more.
constexpr uint64_t mostBytesInOneReport = 20'000'000;

/// Where the report on each suite goes; none if one file has them all.
std::vector<std::filesystem::path> pagesOf(const ReportOptions& options, const std::string& format,
                                           std::span<const std::filesystem::path> files) {
  const bool canHavePages = !options.output.empty() && (format == "html" || format == "markdown");
  if (options.wantsPages && !canHavePages) {
    throw InputError({}, "--pages needs an HTML or Markdown file to go with", "add -o report.html");
  }
  uint64_t bytes = 0;
  for (const std::filesystem::path& file : files) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(project::inventoryFileOf(file), error);
    bytes += error ? 0 : size;
  }
  const bool isLarge = files.size() > 1 && bytes > mostBytesInOneReport;
  if (!canHavePages || !(options.wantsPages || isLarge)) return {};
  const std::filesystem::path folder =
      options.output.parent_path() / (options.output.stem().string() + "-pages");
  std::vector<std::filesystem::path> pages;
  std::set<std::string> taken;
  for (const std::filesystem::path& file : files) {
    // Several OUT folders can have the same name.
    std::string name = formats::nameOfSuiteFile(file);
    while (!taken.insert(upperCase(name)).second) name += '+';
    pages.push_back(folder / (name + (format == "html" ? ".html" : ".md")));
  }
  return pages;
}

bool hasFailed(const report::Assessment& one) {
  return gateOf(one.dossier.parallelRuns, one.dossier.history).blockingGroups > 0 ||
         std::ranges::any_of(one.dossier.parallelRuns, &formats::ParallelRun::isUnfinished) ||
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
  const std::vector<std::filesystem::path> files = project::suiteFiles(options.suites);
  const std::vector<std::filesystem::path> pages = pagesOf(options, format, files);
  removeDrafts(pages);
  const auto writePage = [&](size_t at, report::Assessment& one) {
    if (pages.empty()) return;
    writeFile(pages[at], render({&one, 1}, {}));
    one.page = (pages[at].parent_path().filename() / pages[at].filename()).string();
    if (!options.wantsDetails) report::dropDetails(one);
  };
  const auto [decisions, leftOut, hasBadInput] =
      report::assessEstate(files, options.suites, threadCount(options.jobs), writePage, console);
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
