// Which bytes can be read before they are overwritten, at each node of any control-flow graph.
#pragma once

#include <functional>
#include <vector>

#include "cobeq/analysis/bit_sets.hpp"
#include "cobeq/analysis/interface.hpp"

namespace cobeq::analysis {

/// The bytes that INITIALIZE sets, in the first row. It leaves FILLER alone, and with REPLACING
/// much else.
std::vector<ByteRange> filledBy(const program::Program& program, const program::Fill& fill);
/// The bytes that an operation with those accesses surely overwrites, if it succeeds.
std::vector<ByteRange> overwrittenBy(const program::Program& program,
                                     const program::Operation& operation,
                                     const program::Accesses& accesses);

/// It is solved soonest if most links lead the same way, to later nodes or to earlier ones.
struct LivenessGraph {
  struct Node {
    Set reads = 0;
    Set overwrites = 0;  ///< After it has read.
    Set sources = 0;     ///< Reads that count only if a byte that it overwrites is live.
  };
  struct Link {
    uint32_t from = 0;
    uint32_t to = 0;
    Set overwrites = 0;  ///< By a PERFORM that it steps over.
  };

  std::vector<Node> nodes;
  std::vector<Link> links;
};

struct LiveBytes {
  Set before = 0;
  Set after = 0;
};

/// For each node. `onStep` is called for each visit to one, and may throw to give up.
std::vector<LiveBytes> solveLiveness(const LivenessGraph& graph, BitSets& sets,
                                     const std::function<void()>& onStep = {});

}  // namespace cobeq::analysis
