#include "reading.hpp"

#include <fmt/core.h>

#include <set>

#include "cobeq/project/migration.hpp"
#include "cobeq/report/dossier.hpp"

namespace cobeq::review {
namespace {

using Paths = std::set<std::filesystem::path>;

std::string timesOfFiles(const Paths& files) {
  std::string times;
  for (const std::filesystem::path& file : files) {
    std::error_code absent;
    times += fmt::format("{} {} {}\n", file.string(), std::filesystem::file_size(file, absent),
                         std::filesystem::last_write_time(file, absent).time_since_epoch().count());
  }
  return times;
}

std::string timesOfOutput(const std::filesystem::path& suiteFile) {
  Paths files{suiteFile, project::inventoryFileOf(suiteFile), ledger::ledgerPath(suiteFile)};
  const std::string name = formats::nameOfSuiteFile(suiteFile) + ".";
  std::error_code absent;
  for (const auto& result :
       std::filesystem::directory_iterator(formats::outFolderOf(suiteFile) / "results", absent)) {
    if (result.path().filename().string().starts_with(name)) files.insert(result.path());
  }
  return timesOfFiles(files);
}

/// With their folders, where a new copybook could hide one of them.
std::string timesOfSource(const report::Dossier& dossier) {
  const formats::Origin& origin = dossier.suite.origin;
  Paths files;
  const auto add = [&](const std::string& path) {
    if (!path.empty()) files.insert(formats::resolvedPath(path, dossier.suiteFile));
  };
  add(origin.configuration);
  for (const std::string& folder : origin.copybookFolders) add(folder);
  for (const formats::SourceFile& file : origin.files) {
    add(file.path);
    add(std::filesystem::path(file.path).parent_path().string());
  }
  return timesOfFiles(files);
}

}  // namespace

Reading::Reading(const std::filesystem::path& suiteFile, const Console& console)
    : outputTimes_(timesOfOutput(suiteFile)),
      assessment_(report::assessSuite({suiteFile, project::openSuite(suiteFile)}, console)),
      sourceTimes_(timesOfSource(assessment_.dossier)) {
  const report::Dossier& dossier = assessment_.dossier;
  stamp_ = fmt::format("{} {} {} {}", ledger::digestOfEvidence(dossier.suite, suiteFile),
                       dossier.history.empty() ? "" : dossier.history.back().entry.hash,
                       dossier.source.changed.size(), dossier.hasOtherNormalisations);
}

bool Reading::isCurrent() const {
  return outputTimes_ == timesOfOutput(assessment_.dossier.suiteFile) &&
         sourceTimes_ == timesOfSource(assessment_.dossier);
}

const ledger::AppliedLedger& Reading::decided() const {
  const std::lock_guard lock(mutex_);
  if (!decided_)
    decided_ = ledger::applyLedgerOf({assessment_.dossier.suiteFile, assessment_.dossier.suite});
  return *decided_;
}

}  // namespace cobeq::review
