// Which bytes can still make a difference to the answer of this call or of a later one, before each
// instruction.
#pragma once

#include "domain/range_tree.hpp"
#include "graph/graph.hpp"

namespace cobeq::prove {

/// An instruction in one copy of its block. The decision's end has no block, and comes last.
struct Point {
  BlockId block;
  program::InstructionId instruction;

  auto operator<=>(const Point&) const = default;  // NOLINT(modernize-use-nullptr)
};

class Liveness {
 public:
  /// Throws GaveUp if it takes too many steps. The graph is not local.
  Liveness(const analysis::Decision& decision, const Layout& layout, const Graph& graph);

  /// The parts of the extent that are live, or those that are dead.
  std::vector<Extent> partsOf(Extent extent, Point point, bool live) const;
  /// Whether a phrase such as ON SIZE ERROR is yet to test the last operation.
  bool isRaisedLive(Point point) const;

 private:
  Tree unite(Tree a, Tree b);
  void spread();
  bool addReadsOfNextCall();
  Tree at(Point point) const;
  Tree before(const Block& block, program::InstructionId id, Tree live);
  std::optional<Extent> extentOf(const Block& block, program::PlaceId id) const;
  void addRead(const Block& block, program::PlaceId place, Tree& live);
  void addHiddenReads(const Block& block, const program::Operation& operation, Tree& live);
  void removeWrites(const Block& block, const program::Operation& operation, Tree& live);
  bool isLive(Tree live, std::optional<Extent> extent) const;

  const program::Program& program_;
  const Layout& layout_;
  const Graph& graph_;
  Budget budget_;
  RangeTrees trees_;
  Tree atEnd_;
  Store<BlockId, std::vector<Tree>> before_;
};

}  // namespace cobeq::prove
