// Which changes of the source a difference is due to.
#pragma once

#include <map>
#include <set>

#include "blame/track.hpp"

namespace cobeq::versions {

struct Blame {
  std::map<uint32_t, std::set<std::string>> outputsOfChange;
  /// The statements that have given the differing outputs their values.
  Both<std::set<program::StatementId>> setters;
  uint64_t work = 0;
};

/// Follows each differing output back through both runs, along the values that differ and the tests
/// that went different ways. A change is blamed where the two still agreed before it.
Blame blameOf(JointRunner& runner, const Signatures& signatures, const formats::Object& given,
              const Parting& parting);

}  // namespace cobeq::versions
