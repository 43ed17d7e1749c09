// What comes before and after each instruction: loops around it, and the lives of bytes across it.
#pragma once

#include "flow/footprints.hpp"

namespace cobeq::analysis {

/// Whether each instruction can run any number of times in one run.
Store<program::InstructionId, bool> repeatedIn(const FlowGraph& graph);

struct Lifetime {
  Set liveAfter = 0;
  Set filledBefore = 0;  ///< They can hold computed or copied data, and not a literal.
};

/// Of `bytes` alone, of which `atStart` come filled and `atExit` are read by the caller. A
/// performed range is taken to return to every PERFORM of it, so the sets err on the large side.
Store<program::InstructionId, Lifetime> lifetimesOf(Footprints& footprints, Set bytes, Set atStart,
                                                    Set atExit);

/// The request that the instruction makes, unless it certainly runs a program that is at hand.
program::RequestId requestAt(const FlowGraph& graph, program::InstructionId instruction);

}  // namespace cobeq::analysis
