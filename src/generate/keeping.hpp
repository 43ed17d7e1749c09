// The fixtures that a suite has already, and the user's own inputs, as choices with duties.
#pragma once

#include "selection.hpp"

namespace cobeq::generate {

/// One choice for each of `fixtures` that the model still takes and answers, but for those with
/// earlier calls. Clears `wanted` for each goal that one of them serves. With `settles`, that may
/// be less well than the pool's witness does.
std::vector<Choice> keep(Crew& crew, const Pool& pool, const std::vector<suite::Fixture>& fixtures,
                         bool settles, std::vector<bool>& wanted);

}  // namespace cobeq::generate
