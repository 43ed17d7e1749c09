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

/// The instructions that lead to this one. A Perform or Call leads both into what it enters and
/// past it, and nothing leads out of a range, so that no way enters from one caller and leaves to
/// another.
const std::vector<program::InstructionId>& stepsInto(const Influence& influence,
                                                     program::InstructionId instruction);

/// The predicates that control a write to anything that this one's operands depend on, nearest
/// first. The order in which writes happen is not taken into account.
std::vector<program::PredicateId> influencersOf(const Influence& influence,
                                                program::PredicateId predicate);

}  // namespace cobeq::analysis
