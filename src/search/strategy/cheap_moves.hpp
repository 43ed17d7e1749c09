// The search for one goal without terms: random mutations, and a secant search over one number or
// one repeated row, guided by the operands of the comparison. Each try is one run on the fast path.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

void tryCheapMoves(Scout& scout, GoalId goal, uint32_t variant, uint64_t work);

}  // namespace cobeq::search
