// Pairs the records of two versions of a file, and gathers how they differ.
#pragma once

#include "groups.hpp"
#include "night/record_comparison.hpp"

namespace cobeq::replay {

struct RecordCounts {
  uint64_t same = 0;
  uint64_t different = 0;
  uint64_t missing = 0;
  uint64_t extra = 0;
  uint64_t duplicate = 0;
  uint64_t uncompared = 0;
  uint64_t withUnset = 0;  ///< Pairs whose expected record has bytes that nothing has set.

  uint64_t faults() const { return different + missing + extra + duplicate; }
  uint64_t compared() const { return same + faults(); }
  void operator+=(const RecordCounts& other);
};

/// Where a night's differences go.
struct NightFindings {
  const Handling& handling;
  const Secrecy& secrecy;
  GroupTally& groups;
  bool hasSensitiveAmounts = false;
};

struct FileVersions {
  NightRecords expected;
  NightRecords actual;
  uint64_t bytes = 0;  ///< About the size of one.
  /// `expected` is the model's and `actual` the legacy program's, which is then the authority.
  bool checksModel = false;
};

RecordCounts compareFile(const RecordComparison& comparison, const FileVersions& versions,
                         const NightFindings& findings);

}  // namespace cobeq::replay
