// The decision's control flow, with each paragraph and callee copied for every way of getting
// there.
#pragma once

#include <optional>
#include <vector>

#include "budget.hpp"
#include "domain/layout.hpp"
#include "interpret/kinds.hpp"

namespace cobeq::prove {

using ActivationId = Id<struct ActivationTag>;
using BlockId = Id<struct BlockTag>;

using analysis::after;

/// Where a LINKAGE record lies: from its start to the end of the record that holds it.
struct Binding {
  program::RegionId region;
  std::optional<Extent> extent;  ///< Nothing if that is not known.
};

/// One call of a program.
struct Activation {
  ActivationId caller;
  program::InstructionId call;
  program::UnitId unit;
  uint32_t entry = 0;
  std::vector<Binding> bindings;
};

/// Instructions that run one after the other.
struct Block {
  ActivationId activation;
  program::InstructionId first;
  program::InstructionId last;
  /// After a Branch: where it goes if true and if false. Else any of them. One may be none.
  /// After a Perform, all but the first are labels of HANDLE ABEND.
  std::vector<BlockId> next;
  uint32_t context = 0;  ///< The same for blocks that are under the same PERFORMs and CALLs.
  uint32_t loopEnd = 0;  ///< If it heads a loop, the loop is the blocks from it up to this index.
};

struct Graph {
  /// Each edge leads to a later block, or to the head of a loop that it is in.
  Store<BlockId, Block> blocks;
  Store<ActivationId, Activation> activations;
  /// The entry points, and then the labels of HANDLE ABEND. A program check can lead to such a
  /// label from anywhere, so it is entered with nothing known, from the start and from each
  /// PERFORM.
  std::vector<BlockId> starts;
  size_t abendLabels = 0;
  /// Each paragraph starts with nothing known, and a PERFORM or CALL is a step that can change
  /// anything.
  bool isLocal = false;
};

/// Throws GaveUp if there are too many copies, if a PERFORM or CALL is recursive, or if code is
/// missing.
Graph unfold(const analysis::Decision& decision, const Layout& layout);
/// Each instruction once.
Graph localGraph(const analysis::Decision& decision, const Layout& layout);

/// A READ, a FETCH or their kin. It starts a block, where the turns of its loop can be counted.
bool readsNext(const program::Program& program, program::InstructionId id);

/// Puts the blocks in order, and finds the loops.
void order(Graph& graph, Budget& budget);

/// The addresses that the region has in the activation, if they are known.
std::optional<Extent> extentOf(const Graph& graph, const Layout& layout,
                               const program::Program& program, ActivationId activation,
                               program::RegionId region);

}  // namespace cobeq::prove
