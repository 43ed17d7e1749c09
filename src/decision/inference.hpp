// A decision's interface: inferred from the flow of data, then corrected by the configuration.
#pragma once

#include "cobeq/decision/decision.hpp"
#include "cobeq/suite/configuration.hpp"
#include "graph.hpp"

namespace cobeq::decision {

/// `program` is the decision's own, and gets the formats that its fields need.
Interface inferInterface(const Decision& decision, program::Program& program,
                         const FlowGraph& graph, const suite::DecisionConfiguration& wanted,
                         Diagnostics& warnings);

/// The interface of `decision` with the same keys, as `program` lays them out.
Interface relocateInterface(const Decision& decision, program::Program& program,
                            const FlowGraph& graph);

std::vector<RegionImage> blankOf(const program::Program& program, const Interface& interface);

/// Sets the flags for `$` keys, and `writtenFiles`.
void findEffects(const program::Program& program,
                 const Store<program::InstructionId, bool>& reached, Interface& interface);

/// The program's caller supplies it, or any program can see it.
inline bool isShared(const program::Region& region) {
  return region.section == program::Section::Linkage || region.external;
}

}  // namespace cobeq::decision
