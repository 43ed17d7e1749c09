// Gathers a decision's requests into ports, and gives their values shapes.
#pragma once

#include "cobeq/analysis/ports.hpp"
#include "flow/data_flow.hpp"
#include "flow/usage.hpp"
#include "ports/shapes.hpp"

namespace cobeq::analysis {

/// What is known of the instructions that a decision can reach.
struct Survey {
  explicit Survey(const FlowGraph& graph);

  const Store<program::InstructionId, bool>& reached;
  Footprints footprints;
  DataFlow flow;
  Usage usage;
  /// What the program reads and writes itself: not by handing an area to another program.
  Set ownReads = 0;
  Set ownWrites = 0;
};

/// `decision` has its interface.
Ports portsOf(const Decision& decision, Survey& survey, AddedFormats& formats,
              Definitions definitions);

/// Where the dialects' sizes differ, so do the positions in keys; `otherDialect` gets those of
/// `original`.
void copyKeys(const Ports& original, Ports& otherDialect);

}  // namespace cobeq::analysis
