// A suite with all that lies beside it, as it was when it was last read.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "cobeq/base/console.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::review {

/// Any thread may use it.
class Reading {
 public:
  /// Throws an InputError for files that cannot be read.
  Reading(const std::filesystem::path& suiteFile, const Console& console);

  const report::Assessment& assessment() const { return assessment_; }
  /// Changes with the suite, its source, its evidence and its ledger.
  const std::string& stamp() const { return stamp_; }
  /// None of its files has been written since. This reads no file.
  bool isCurrent() const;
  /// The program, which is built at the first call. Throws an InputError if it has changed.
  const ledger::AppliedLedger& decided() const;

 private:
  std::string outputTimes_;  ///< Taken before the reading, so that a write meanwhile shows.
  report::Assessment assessment_;
  std::string sourceTimes_;
  std::string stamp_;
  mutable std::mutex mutex_;
  mutable std::optional<ledger::AppliedLedger> decided_;
};

}  // namespace cobeq::review
