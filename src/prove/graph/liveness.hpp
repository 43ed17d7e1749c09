// Which bytes can still make a difference to the answer of this call or of a later one, before each
// instruction.
#pragma once

#include "cobeq/analysis/liveness.hpp"
#include "graph/graph.hpp"

namespace cobeq::prove {

/// An instruction in one copy of its block. The decision's end has no block, and comes last.
struct Point {
  BlockId block;
  program::InstructionId instruction;

  auto operator<=>(const Point&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What a service or an absent program is taken to read.
enum class Sight : uint8_t {
  Everything,
  WhatItIsGiven,  ///< And what it may have kept the address of, and all that the caller sees.
};

class Liveness {
 public:
  /// Throws GaveUp if it takes too many steps. The graph is not local.
  Liveness(const analysis::Decision& decision, const Layout& layout, const Graph& graph,
           Sight sight = Sight::Everything);

  /// The parts of the extent that are live, or those that are dead.
  std::vector<Extent> partsOf(Extent extent, Point point, bool live) const;
  /// Whether a phrase such as ON SIZE ERROR is yet to test the last operation.
  bool isRaisedLive(Point point) const { return sets_.contains(at(point), layout_.size); }

 private:
  using Node = analysis::LivenessGraph::Node;

  analysis::Set at(Point point) const;
  Node nodeOf(const Block& block, program::InstructionId id);
  Node nodeOfEnd(const analysis::Decision& decision);
  std::optional<Extent> extentOf(const Block& block, const analysis::ByteRange& range) const;
  void add(analysis::Set& set, Extent extent);
  void addRead(analysis::Set& set, const Block& block, program::PlaceId id);
  /// From the place's start to its record's end, since a length can say more than the item has.
  void addRest(analysis::Set& set, const Block& block, program::PlaceId id);
  void findSeenFromOutside(const analysis::Decision& decision, Sight sight);
  void addSeenBy(Node& node, const Block& block, program::InstructionId id,
                 program::RequestId request);
  void addUnnamed(Node& node, const Block& block, const program::Operation& operation,
                  program::InstructionId id);

  const program::Program& program_;
  const Layout& layout_;
  const Graph& graph_;
  /// Over the addresses, and one more that stands for what `isRaisedLive` asks about.
  analysis::BitSets sets_;
  analysis::Set seenFromOutside_ = 0;            ///< By every service and absent program.
  std::vector<program::PlaceId> hostVariables_;  ///< Of all OPENs of cursors.
  Store<BlockId, uint32_t> firstNodes_;
  std::vector<analysis::LiveBytes> live_;  ///< Of each instruction of each block, and of the end.
};

}  // namespace cobeq::prove
