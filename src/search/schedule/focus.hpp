// Narrows the search after a reviewer's decision to what the suite's fixtures no longer do.
#pragma once

#include "cobeq/search/generate.hpp"
#include "schedule/search.hpp"

namespace cobeq::search {

/// Sets `context.excluded`, and with a focus `context.seeds`; and lays to rest each goal that is
/// out of scope, or that the kept fixtures serve as well as they did.
void focusSearch(const Job& job, Context& context, Crew& crew);

}  // namespace cobeq::search
