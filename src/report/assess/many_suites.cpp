// The assessments of many suites, where one that cannot be read costs only itself.

#include <fmt/core.h>

#include <mutex>
#include <set>

#include "cobeq/base/parallel.hpp"
#include "cobeq/base/progress.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/report/dossier.hpp"

namespace cobeq::report {
namespace fs = std::filesystem;
namespace {

struct SuiteReading {
  std::optional<Assessment> assessment;
  Diagnostics warnings;
  Diagnostics errors;
};

SuiteReading readAndAssess(const fs::path& file) {
  SuiteReading reading;
  try {
    const Console collector{
        .diagnose = [&](const Diagnostic& one) { reading.warnings.push_back(one); }};
    reading.assessment = assessSuite({file, project::openSuite(file)}, collector);
  } catch (const InputError& error) {
    reading.errors = error.diagnostics();
  }
  return reading;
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

AssessedEstate assessEstate(std::span<const fs::path> files, std::span<const fs::path> folders,
                            size_t threads, const std::function<void(size_t, Assessment&)>& onEach,
                            const Console& console) {
  std::vector<SuiteReading> readings(files.size());
  Progress progress("assessing", files.size(), files.size());
  std::mutex mutex;
  parallelFor(files.size(), threads, [&](size_t at, size_t) {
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

}  // namespace cobeq::report
