// The search for one goal with terms: best first, from the pool's nearest inputs.
#pragma once

#include "execute/symbolic_run.hpp"
#include "strategy/scout.hpp"

namespace cobeq::search {

struct Allowance {
  uint32_t level = 0;  ///< Higher levels use slower solvers, and make other choices.
  uint64_t work = 0;   ///< See Runner::work.
  uint32_t variant = 0;
};

void pursue(Scout& scout, GoalId goal, const Allowance& allowance);

/// Inputs that meet one of the run's goals and differ from its own by one solved change, the least
/// changed first.
std::vector<Input> neighbours(Runner& runner, SymbolicRun& run, size_t indexOfGoal);

}  // namespace cobeq::search
