// Goes on with a dialogue that has reached a rule, in place of leaving it at the next prompt.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

/// No test may tell the next prompt from the last, so no goal leads there. It starts from the
/// rule's witness, and keeps each further reply that makes more of the program run.
void extendDialogue(Scout& scout, GoalId rule, uint64_t work);

}  // namespace cobeq::search
