// The search for what single calls have left open, in a program that keeps state between calls.
#pragma once

#include "emit/selection.hpp"

namespace cobeq::search {

/// Choices with earlier calls, for the goals that they serve better than the pool does. A threshold
/// that one of them comes nearer to gets a smaller tolerance.
std::vector<Choice> searchCalls(Context& context, Crew& crew, const Pool& pool);

}  // namespace cobeq::search
