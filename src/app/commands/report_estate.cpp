#include "report_estate.hpp"

#include <fmt/core.h>

#include <mutex>
#include <set>

#include "cobeq/base/parallel.hpp"
#include "cobeq/base/progress.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/omission.hpp"

namespace cobeq::commands {
namespace fs = std::filesystem;
namespace {

/// Of inventories, which are about as large as their HTML. A browser is slow to open more.
constexpr uint64_t mostBytesInOneReport = 20'000'000;

struct SuiteReading {
  std::optional<report::Assessment> assessment;
  Diagnostics warnings;
  Diagnostics errors;
};

SuiteReading readAndAssess(const fs::path& file) {
  SuiteReading reading;
  try {
    const Console collector{
        .diagnose = [&](const Diagnostic& one) { reading.warnings.push_back(one); }};
    reading.assessment = assessSuite({file, formats::readSuite(file)}, collector);
  } catch (const InputError& error) {
    reading.errors = error.diagnostics();
  }
  return reading;
}

void addOmissions(const fs::path& out, std::set<fs::path>& seen, AssessedEstate& estate) {
  for (const fs::path& file : formats::omissionFiles(out)) {
    if (!seen.insert(fs::weakly_canonical(file)).second) continue;
    const formats::Omission omission = formats::readOmission(file);
    // Without the way up from OUT, which says nothing to a reader.
    std::string_view source = omission.source;
    while (source.starts_with("../")) source.remove_prefix(3);
    estate.leftOut.push_back({std::string(source), omission.reason, omission.rules});
  }
}

}  // namespace

std::vector<fs::path> pagesOf(const ReportOptions& options, const std::string& format,
                              std::span<const fs::path> files) {
  const bool canHavePages = !options.output.empty() && (format == "html" || format == "markdown");
  if (options.wantsPages && !canHavePages) {
    throw InputError({}, "--pages needs an HTML or Markdown file to go with", "add -o report.html");
  }
  uint64_t bytes = 0;
  for (const fs::path& file : files) {
    std::error_code error;
    const uint64_t size = fs::file_size(inventoryFileOf(file), error);
    bytes += error ? 0 : size;
  }
  const bool isLarge = files.size() > 1 && bytes > mostBytesInOneReport;
  if (!canHavePages || !(options.wantsPages || isLarge)) return {};
  const fs::path folder =
      options.output.parent_path() / (options.output.stem().string() + "-pages");
  std::vector<fs::path> pages;
  std::set<std::string> taken;
  for (const fs::path& file : files) {
    // Several OUT folders can have the same name.
    std::string name = formats::nameOfSuiteFile(file);
    while (!taken.insert(upperCase(name)).second) name += '+';
    pages.push_back(folder / (name + (format == "html" ? ".html" : ".md")));
  }
  return pages;
}

AssessedEstate assessEstate(std::span<const fs::path> files, const ReportOptions& options,
                            const std::function<void(size_t, report::Assessment&)>& onEach,
                            const Console& console) {
  std::vector<SuiteReading> readings(files.size());
  Progress progress("assessing", files.size(), files.size());
  std::mutex mutex;
  parallelFor(files.size(), threadCount(options.jobs), [&](size_t at, size_t) {
    SuiteReading& reading = readings[at] = readAndAssess(files[at]);
    if (reading.assessment) onEach(at, *reading.assessment);
    const std::scoped_lock lock(mutex);
    progress.finishOne(1);
    console.progress(progress.line());
  });
  AssessedEstate estate;
  Diagnostics errors;
  for (size_t at = 0; at < files.size(); ++at) {
    SuiteReading& reading = readings[at];
    console.diagnoseAll(reading.warnings);
    if (reading.assessment) {
      estate.decisions.push_back(*std::move(reading.assessment));
      continue;
    }
    estate.leftOut.push_back({files[at].filename().string(), reading.errors.front().message});
    errors.insert(errors.end(), reading.errors.begin(), reading.errors.end());
  }
  if (estate.decisions.empty()) throw InputError(std::move(errors));
  console.diagnoseAll(errors);
  estate.hasBadInput = !errors.empty();
  std::set<fs::path> seen;
  for (const fs::path& argument : options.suites) addOmissions(argument, seen, estate);
  if (!estate.leftOut.empty()) {
    console.diagnose(
        {Severity::Warning,
         {},
         fmt::format("the report leaves out {} of the estate's programs", estate.leftOut.size()),
         "its section on the estate says which, and why"});
  }
  return estate;
}

}  // namespace cobeq::commands
