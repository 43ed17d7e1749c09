// The order of the proofs and the searches for inputs that part two versions, and when to stop.
#pragma once

#include "cobeq/prove/versions.hpp"
#include "cobeq/versions/comparison.hpp"
#include "witness/trials.hpp"

namespace cobeq::versions {

struct Hunted {
  prove::VersionsProof proof;
  std::vector<Find> finds;
  Both<std::vector<program::ArmId>> deadArms;  ///< Proved never to be entered, for valid data.
  uint64_t inputs = 0;
  std::pair<std::string, uint64_t> refusals;  ///< See Trials.
};

/// In turn: a proof without the solver, a search of each version around the changes, the whole
/// proof and its suspects, and fresh inputs. It stops once nothing is open.
Hunted hunt(const Stage& stage, const CompareOptions& options);

}  // namespace cobeq::versions
