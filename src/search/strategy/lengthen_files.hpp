// Longer inputs from the pool's short ones. What one record leaves behind for the next, such as a
// count or a flag, shows only where like records follow each other.
#pragma once

#include "schedule/search.hpp"

namespace cobeq::search {

/// Adds those that run some instruction more often than any earlier one of their kind did.
void grow(Crew& crew, Pool& pool, const std::vector<bool>& wanted);

}  // namespace cobeq::search
