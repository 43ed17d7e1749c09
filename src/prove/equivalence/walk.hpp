// Runs a short stretch of the graph from one state, as it is or with an edit.
#pragma once

#include <map>

#include "graph/liveness.hpp"
#include "interpret/scope.hpp"

namespace cobeq::prove {

/// Each context's blocks, by their first instruction.
using BlockIndex = std::map<std::pair<uint32_t, program::InstructionId>, BlockId>;

/// An instruction as an edit leaves it.
struct Edited {
  program::InstructionId site;
  const program::Program& program;  ///< With the edit's expressions and predicates.
  const program::Operation& operation;
  Readings codes;
};

/// It stops for good at anything that can be seen from outside, or that can end the run early.
class Walk {
 public:
  Walk(Scope& scope, const BlockIndex& blocks, const Edited* edit)
      : scope_(scope), blocks_(blocks), edit_(edit) {}

  void add(Point point, const State& state) { waiting_[point].push_back(state); }
  /// The earliest point at which some of the runs are.
  Point next() const { return waiting_.begin()->first; }
  bool isAtOnePoint() const { return waiting_.size() == 1; }
  /// Of the runs at `next`.
  State state();
  /// Runs the instruction at `next`. False if the walk cannot go on.
  bool step();

  const program::Operation& operationAt(program::InstructionId id) const;
  /// The value of the Branch's predicate at that point.
  Evaluation evaluateAt(Point point, const State& state);
  /// Where control is once the instruction at `from` has passed it on to `target`.
  std::optional<Point> pointOf(Point from, program::InstructionId target) const;

 private:
  bool isEdited(program::InstructionId id) const { return edit_ != nullptr && edit_->site == id; }
  void enter(Point point, const State& state);
  bool goTo(Point from, program::InstructionId target, const State& state);

  Scope& scope_;
  const BlockIndex& blocks_;
  const Edited* edit_;
  std::map<Point, std::vector<State>> waiting_;
};

}  // namespace cobeq::prove
