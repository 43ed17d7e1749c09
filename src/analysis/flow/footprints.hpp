// The bytes that places and instructions touch, as sets over all regions laid end to end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cobeq/analysis/liveness.hpp"
#include "flow/graph.hpp"

namespace cobeq::analysis {

struct Footprint {
  Set reads = 0;
  Set surelyWrites = 0;
  Set writes = 0;  ///< Surely or not.
};

class Footprints {
 public:
  /// A `SET ADDRESS OF` counts only if the graph's root reaches it.
  explicit Footprints(const FlowGraph& graph);

  const program::Program& program() const { return program_; }
  const FlowGraph& graph() const { return graph_; }
  BitSets& sets() { return sets_; }

  /// Cut to the region.
  Span spanOf(const ByteRange& range) const;
  Span spanOf(program::RegionId region) const;
  /// A set's bytes, in the order of storage.
  std::vector<ByteRange> rangesOf(Set set) const;
  /// `SET ADDRESS OF` moves the region.
  bool isBased(program::RegionId region) const { return !targets_[region].empty(); }

  /// All that it can stand for: every row that a subscript can pick, and what lies where its
  /// region's address can be set to.
  Set of(program::PlaceId place);
  Set of(const std::vector<program::PlaceId>& places);
  /// Only its first `size` bytes.
  Set of(const program::Place& place, uint32_t size);
  /// Without what a callee at hand does with the arguments that `passedAt` knows.
  Footprint of(program::InstructionId instruction);

  /// Where an argument lies, if it is storage that is always in the same place.
  std::optional<ByteRange> passedAt(const program::Argument& argument) const;
  /// `accessesOf`, without those arguments.
  program::Accesses ownAccesses(program::InstructionId instruction) const;

 private:
  struct Target {
    program::PlaceId place;  ///< None if the pointer leads to nothing that the program declares.
    bool isExact = false;
  };

  void findTargets();
  Set rowsOf(const program::Place& place, uint32_t size);
  void throughPointers(program::RegionId region, Set own, int depth, Set& all);
  Set ofFill(const program::Fill& fill);

  const FlowGraph& graph_;
  const program::Program& program_;
  std::vector<uint64_t> starts_;  ///< Of each region, and the end of the last.
  BitSets sets_;
  Store<program::RegionId, std::vector<Target>> targets_;
  std::map<std::vector<uint64_t>, Set> shapes_;
  Store<program::PlaceId, Set> places_;
  Store<program::InstructionId, std::optional<Footprint>> instructions_;
};

/// Null unless the instruction is one.
inline const program::Effect* effectAt(const program::Program& program, program::InstructionId id) {
  return std::get_if<program::Effect>(&program.instructions[id].operation);
}

bool isLiteral(const program::Expr& expr);
/// The value of whole numbers that are added, subtracted or negated, as in `LENGTH OF A + 1`.
std::optional<int64_t> constantOf(const program::Program& program, program::ExprId id);

/// The offset of its first byte when its subscripts are 1, unless that changes at run time.
std::optional<uint32_t> startOf(const program::Program& program, const program::Place& place);

/// A MOVE between them copies bytes from the left, without looking at them.
bool copiesBytes(const program::Program& program, const program::Place& from,
                 const program::Place& to);

/// `set`'s bytes within `from`, moved so that the start of `from` falls on that of `to`, and cut
/// to `to`.
Set moved(BitSets& sets, Set set, Span from, Span to);

}  // namespace cobeq::analysis
