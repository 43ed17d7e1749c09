// What comes before and after each instruction: loops around it, and the lives of bytes across it.
#pragma once

#include <cstdint>
#include <vector>

#include "flow/footprints.hpp"

namespace cobeq::analysis {

/// Whether each instruction can run any number of times in one run.
Store<program::InstructionId, bool> repeatedIn(const FlowGraph& graph);

/// A performed range is taken to return to every PERFORM of it, so the sets err on the large side.
class Lifetimes {
 public:
  Lifetimes(const FlowGraph& graph, Footprints& footprints);

  /// Those of `bytes` that can be read after each instruction, before they are overwritten.
  Store<program::InstructionId, Set> liveAfter(Set bytes, Set atExit);
  /// Those of `bytes` that can hold computed or copied data, and not a literal, before each.
  Store<program::InstructionId, Set> filledBefore(Set bytes, Set atStart);

 private:
  Store<program::InstructionId, Set> solve(const LivenessGraph& graph);
  uint32_t exitOf(ContextId context, bool leaves) const;
  bool writesLiteral(program::InstructionId instruction) const;

  const FlowGraph& graph_;
  const program::Program& program_;
  Footprints& footprints_;
  BitSets& sets_;
  Store<program::InstructionId, bool> isReached_;
  /// Its nodes are the instructions, and then for each context the end of its range and its Return.
  LivenessGraph blank_;
};

/// The request that the instruction makes, unless it certainly runs a program that is at hand.
program::RequestId requestAt(const FlowGraph& graph, program::InstructionId instruction);

}  // namespace cobeq::analysis
