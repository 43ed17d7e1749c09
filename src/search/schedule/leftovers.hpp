// Proofs for the goals that the search has not met.
#pragma once

#include "schedule/agenda.hpp"
#include "schedule/search.hpp"

namespace cobeq::search {

std::vector<GoalId> openGoals(const Context& context, const Pool& pool,
                              const std::function<bool(GoalId)>& filter);
/// Most of Z3's long questions end without a proof, so they go only to the likelier goals.
void proveLeftovers(Context& context, Crew& crew, const Pool& pool, const Agenda& agenda);

}  // namespace cobeq::search
