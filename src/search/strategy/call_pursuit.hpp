// The search for one goal among sequences of calls.
#pragma once

#include "emit/selection.hpp"

namespace cobeq::search {

/// Calls that have led somewhere, and that others can follow.
struct Prelude {
  Calls calls;
  std::vector<program::InstructionId> ran;  ///< In any of its calls; sorted.
};

/// What sequences are made of.
struct Repertoire {
  std::vector<std::shared_ptr<const Input>> steps;   ///< Each leaves another state.
  std::vector<std::shared_ptr<const Input>> probes;  ///< Each takes another path.
  std::vector<Prelude> preludes;
};

struct CallCatch {
  Calls calls;  ///< Empty unless they serve the goal better than the rival.
  Choice choice;
  Merit merit;
  uint64_t callsNeeded = 0;  ///< By a counter or total that was too far from its limit.
  Calls nearest;             ///< To a threshold that was not met, on the wanted side.
  double fewestSteps = 0;
};

/// In one fixture, the last included.
uint64_t mostCallsOf(const Context& context);

/// Starts from the preludes from `firstPrelude` on.
CallCatch pursueInCalls(Runner& runner, const Pool& pool, const Repertoire& repertoire,
                        size_t firstPrelude, GoalId goal, Merit rival, uint64_t work);

}  // namespace cobeq::search
