// The search for one goal: best first, from the pool's nearest inputs, within a limit of work.
#pragma once

#include "schedule/pool.hpp"

namespace cobeq::search {

struct Allowance {
  uint32_t level = 0;  ///< Higher levels use slower solvers, and make other choices.
  uint32_t tries = 0;  ///< Inputs that it may run.
  uint64_t work = 0;   ///< See Runner::work.
  uint32_t variant = 0;
};

struct Catch {
  std::optional<Input> witness;
  Merit merit;
  std::vector<Input> others;  ///< They came nearest, or went where no run had been.
};

/// Depends on its arguments alone, whichever runner it is given.
Catch pursue(Runner& runner, const Pool& pool, GoalId goal, const Allowance& allowance);

/// Inputs that meet the goal and differ from `start` by one solved change, the least changed first.
std::vector<Input> neighbours(Runner& runner, GoalId goal, const Input& start);

}  // namespace cobeq::search
