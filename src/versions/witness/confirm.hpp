// Holds each witness to both versions as GnuCOBOL compiles them.
#pragma once

#include "cobeq/versions/comparison.hpp"
#include "witness/joint_run.hpp"

namespace cobeq::versions {

/// Sets each one's `confirmation` and `reason`.
void confirmWitnesses(const Stage& stage, const CompareOptions& options,
                      std::span<Witness> witnesses);

}  // namespace cobeq::versions
