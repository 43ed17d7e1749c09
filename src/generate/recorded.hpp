// Recorded inputs as places for the search to start from.
#pragma once

#include "cobeq/generate/generate.hpp"
#include "runner.hpp"

namespace cobeq::generate {

/// Adds the fields of each line of the configuration's `seeds`. Throws an InputError for one that
/// the decision refuses.
void addRecordedSeeds(const Job& job, Context& context, Runner& runner);

}  // namespace cobeq::generate
