// Where the inputs come from that may part two versions, and when to stop.
#pragma once

#include "cobeq/prove/versions.hpp"
#include "cobeq/versions/comparison.hpp"
#include "witness/trials.hpp"

namespace cobeq::versions {

struct Hunted {
  std::vector<Find> finds;
  Both<std::vector<program::ArmId>> deadArms;  ///< Proved never to be entered, for valid data.
  uint64_t inputs = 0;
  std::pair<std::string, uint64_t> refusals;  ///< See Trials.
};

/// Tries the proof's suspects, what a search of each version finds around the changes, and then
/// fresh inputs.
Hunted hunt(const Stage& stage, const prove::VersionsProof& proof, const CompareOptions& options);

}  // namespace cobeq::versions
