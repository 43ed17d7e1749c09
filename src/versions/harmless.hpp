// Proves that one change of the source alters no output, where the versions are not the same.
#pragma once

#include <set>

#include "cobeq/analysis/transfers.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {

enum class Harmless : uint8_t {
  NotProved,
  DoesNothing,
  IsUnused,  ///< No statement names its record.
  NeverRuns,
  NeverRunsOnValidData,
  ReachesOnlySameOutputs,  ///< No test or request reads what it sets, nor does another output.
};

class HarmlessChanges {
 public:
  /// `same` are the keys of the outputs that are proved the same.
  HarmlessChanges(const Pair& pair, const Both<std::vector<program::ArmId>>& deadArms,
                  const std::set<std::string>& same);

  Harmless of(const analysis::SourceChange& change) const;

 private:
  bool setsOnlyWhatIsSame(size_t side, const analysis::SourceChange& change) const;

  const Pair& pair_;
  Both<Store<program::InstructionId, bool>> isDead_;
  Both<Store<program::RegionId, bool>> isUsed_;
  /// The bytes from which a value can come to a test, a request, or an output that may differ.
  Both<std::optional<analysis::MarkedBytes>> telling_;
};

}  // namespace cobeq::versions
