// The loops of one context, and an order of its instructions in which each loop comes before what
// follows it.
#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "flow/graph.hpp"

namespace cobeq::analysis {

struct LoopOrder {
  std::vector<program::InstructionId> order;
  /// For each instruction in a PERFORM that repeats: the innermost one.
  std::unordered_map<uint32_t, program::StatementId> performs;
  /// The edges by which such a PERFORM ends, if its body can also leave it for good.
  std::set<std::pair<program::InstructionId, program::InstructionId>> contestedEnds;
};

/// `isFailure` says that only a technical failure leads to an instruction.
LoopOrder loopOrderOf(const FlowGraph& graph, ContextId context,
                      const std::function<bool(program::InstructionId)>& isFailure);

}  // namespace cobeq::analysis
