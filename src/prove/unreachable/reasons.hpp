// Puts a proof in words, in the program's own names.
#pragma once

#include <set>
#include <string>

#include "unreachable/slice.hpp"

namespace cobeq::prove {

/// Why an edit changes no answer.
enum class Harmless : uint8_t { NeverRuns, SameWay, DeadChange, SameValues };
std::string whyHarmless(Harmless kind);

/// The instruction is not connected to the decision's start.
std::string whyUnconnected(const analysis::Decision& decision, program::InstructionId instruction);

class Reasons {
 public:
  Reasons(const program::Program& program, const Graph& graph);

  /// The interpretation never gets to the instruction.
  std::string whyUnreached(const Findings& findings, program::InstructionId instruction) const;
  /// It finds the side impossible in each of these evaluations of one predicate.
  std::string whyNever(const Findings& findings, std::span<const Evaluation> evaluations,
                       Side side) const;
  /// Z3 has refuted the claims. `wanted` is what they say of a predicate, if anything.
  std::string whyRefuted(const Findings& findings, const Claim& claim, Refutation refutation,
                         const std::string& wanted) const;
  /// `AGE is below 18`, `AGE > 64 holds`.
  std::string describe(program::PredicateId predicate, Side side) const;

 private:
  struct Cause {
    std::string premise;
    std::string conclusion;
  };
  /// Branches that are reached in these blocks, but do not go that way there.
  using ClosedEdges = std::map<std::pair<program::PredicateId, Side>, std::set<BlockId>>;

  Cause causeOf(const Findings& findings, std::span<const Evaluation> evaluations, Side side) const;
  ClosedEdges closedEdgesBefore(const Findings& findings, program::InstructionId instruction) const;
  std::string lineOf(program::PredicateId predicate, program::PredicateId from) const;
  std::string describe(const Path& path, program::PredicateId from) const;
  std::string never(program::PredicateId predicate, Side side) const;

  const program::Program& program_;
  const Graph& graph_;
  Store<BlockId, std::vector<BlockId>> predecessors_;
  std::vector<std::pair<program::InstructionId, BlockId>> byFirst_;
};

}  // namespace cobeq::prove
