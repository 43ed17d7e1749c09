// Whether the two versions end alike, and leave the same in each output.
#pragma once

#include "versions/inputs.hpp"

namespace cobeq::prove::versions {

/// Those of either version, with `$abend` first, and all proved.
std::vector<ComparedOutput> outputsOf(const analysis::Decision& older,
                                      const analysis::Decision& newer);

/// Gives an obstacle to each output that has none and cannot be proved the same. `ends` are the
/// states of the runs that end in order, if any do.
void compareOutputs(std::array<Side*, 2> sides, const std::array<std::optional<State>, 2>& ends,
                    const Inputs& inputs, VersionsProof& proof);

}  // namespace cobeq::prove::versions
