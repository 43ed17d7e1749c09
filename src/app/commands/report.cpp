#include "cobeq/app/commands/report.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "spool.hpp"

namespace cobeq::commands {
namespace {

using report::Format;

Format formatNamed(std::string_view name) {
  for (const Format format : {Format::Html, Format::Csv, Format::Json}) {
    if (name == nameOf(format)) return format;
  }
  return Format::Markdown;
}

Format formatOfReport(const ReportOptions& options) {
  if (!options.format.empty()) return formatNamed(options.format);
  const std::string extension = lowerCase(options.output.extension().string());
  if (extension == ".pdf" || extension == ".xlsx" || extension == ".docx") {
    throw InputError({options.output.string()}, "cobeq writes no report of this kind",
                     "name a .html, .md, .csv or .json file; a browser prints the HTML as PDF");
  }
  if (extension == ".html" || extension == ".htm") return Format::Html;
  return formatNamed(extension.empty() ? "" : extension.substr(1));
}

/// Of inventories, which are about as large as their HTML. A browser is slow to open more.
constexpr uint64_t mostBytesInOneReport = 20'000'000;

/// Where the report on each suite goes; none if one file has them all.
std::vector<std::filesystem::path> pagesOf(const ReportOptions& options, Format format,
                                           std::span<const std::filesystem::path> files) {
  const bool canHavePages = !options.output.empty() && isForPeople(format);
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
    pages.push_back(folder / (name + (format == Format::Html ? ".html" : ".md")));
  }
  return pages;
}

/// So that a part's text does not depend on its place where it need not.
std::vector<report::PartRequest> requestsOfParts(std::span<const std::filesystem::path> files,
                                                 const std::vector<Format>& formats,
                                                 bool hasPages) {
  const bool isNumbered = !hasPages && isForPeople(formats.front());
  std::vector<report::PartRequest> requests;
  for (const std::filesystem::path& file : files) {
    requests.push_back(
        {file, formats, isNumbered ? requests.size() + 1 : 1, hasPages || files.size() == 1});
  }
  return requests;
}

/// Most of a large estate's pages are as they were, and writing one waits for the disk.
void writePage(const std::filesystem::path& path, const std::filesystem::path& whole,
               const report::Part& part, Format format, const report::Imprint& imprint) {
  report::Overview overview = report::overviewOf({&part.summary, 1});
  overview.whole = "../" + whole.filename().string();
  std::string page;
  report::writeReport(
      overview, format, imprint, [&](size_t) { return part.texts.front(); },
      [&](std::string_view piece) { page += piece; });
  try {
    if (std::error_code absent;
        std::filesystem::file_size(path, absent) == page.size() && readFile(path) == page)
      return;
  } catch (const InputError&) {
    // It can still be replaced.
  }
  writeFile(path, page);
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

Outcome report(const ReportOptions& options, const report::PartReader& read,
               const Console& console) {
  checkReportOptions(options);
  const Format format = formatOfReport(options);
  const report::Imprint imprint = imprintOfToday(options.version);
  const std::vector<std::filesystem::path> files = project::suiteFiles(options.suites);
  const std::vector<std::filesystem::path> pages = pagesOf(options, format, files);
  removeDrafts(pages);
  // That of the file comes first, and that of standard output last.
  std::vector<Format> formats;
  if (!options.output.empty() || !options.wantsDetails) formats.push_back(format);
  if (options.wantsDetails) formats.push_back(Format::JsonLine);

  Spool spool;
  const auto setAside = [&](size_t at, report::Part& part) {
    if (!pages.empty()) {
      writePage(pages[at], options.output, part, format, imprint);
      part.summary.page = (pages[at].parent_path().filename() / pages[at].filename()).string();
    }
    for (size_t which = pages.empty() ? 0 : 1; which < formats.size(); ++which)
      spool.put(at * formats.size() + which, std::move(part.texts[which]));
  };
  const report::AssessedEstate estate =
      report::assessEstate(requestsOfParts(files, formats, !pages.empty()), options.suites,
                           threadCount(options.jobs), read, setAside, console);
  const report::Overview overview = report::overviewOf(estate.decisions, estate.leftOut);
  const auto writeWhole = [&](size_t which, const std::function<void(std::string_view)>& write) {
    const auto partAt = [&](size_t at) {
      return spool.get(estate.places[at] * formats.size() + which);
    };
    report::writeReport(overview, formats[which], imprint, partAt, write);
  };

  Outcome outcome{.summary = report::toJson(overview.totals),
                  .isPrinted = options.output.empty() || options.wantsDetails};
  if (std::ranges::any_of(estate.decisions, &report::Summary::hasFailed))
    outcome.status = ExitStatus::Differs;
  if (estate.hasBadInput) outcome.status = ExitStatus::BadInput;
  if (!options.output.empty()) {
    DraftFile file(options.output);
    writeWhole(0, [&](std::string_view piece) { file.append(piece); });
    file.commit();
    outcome.text = fmt::format(
        "{}\n{}\nWrote {}{}\n", headline(overview.totals), overview.conclusion.text(),
        options.output.string(),
        pages.empty() ? ""
                      : ", and a page for each decision in " + pages[0].parent_path().string());
  }
  if (outcome.isPrinted) writeWhole(formats.size() - 1, console.print);
  return outcome;
}

}  // namespace cobeq::commands
