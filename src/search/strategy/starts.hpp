// The samples of the pool from which a goal is best sought.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

/// The samples from which to seek the goal, the likeliest first. A higher `level` gives more.
std::vector<SampleId> startsOf(const Context& context, const Pool& pool, GoalId goal,
                               uint32_t level, uint32_t variant);
/// A few that have what the goal's starts may lack. If no run has met it, they write what its test
/// reads. Otherwise they carry on what the statements at its site write.
std::vector<SampleId> relativesOf(Scout& scout, GoalId goal, size_t most);

}  // namespace cobeq::search
