// The dominator tree of any graph.
#pragma once

#include <vector>

#include "cobeq/front/program/ids.hpp"

namespace cobeq::analysis {

using Neighbours = Store<program::InstructionId, std::vector<program::InstructionId>>;

Neighbours reversed(const Neighbours& graph);

/// For each node, the nearest other that lies on every path to it from `root`. None for the root
/// and for what it does not reach.
Store<program::InstructionId, program::InstructionId> dominatorsOf(const Neighbours& graph,
                                                                   program::InstructionId root);

}  // namespace cobeq::analysis
