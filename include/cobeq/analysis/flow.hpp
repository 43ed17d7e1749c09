// Questions about the flow of control and data, for the search and the prover.
#pragma once

#include <memory>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

/// What controls what in a decision. It keeps the program alive, and threads may share it.
class Influence {
 public:
  explicit Influence(const Decision& decision);

  struct Tables;
  const Tables& tables() const { return *tables_; }

 private:
  std::shared_ptr<const Tables> tables_;
};

/// The instructions that can run right after this one: the start of what a Perform or Call enters,
/// and after the end of a range or unit, what follows each Perform or Call that it can return to.
std::vector<program::InstructionId> successorsOf(const Influence& influence,
                                                 program::InstructionId instruction);

/// The predicates that control a write to anything that this one's operands depend on, nearest
/// first. The order in which writes happen is not taken into account.
std::vector<program::PredicateId> influencersOf(const Influence& influence,
                                                program::PredicateId predicate);

}  // namespace cobeq::analysis
