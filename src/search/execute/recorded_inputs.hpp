// Recorded inputs as places for the search to start from.
#pragma once

#include "cobeq/search/generate.hpp"
#include "execute/runner.hpp"

namespace cobeq::search {

/// Adds the fields of each line of the configuration's `seeds`. Throws an InputError for one that
/// the decision refuses.
void addRecordedSeeds(const Job& job, Context& context, Runner& runner);

}  // namespace cobeq::search
