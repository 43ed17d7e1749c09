// The losses that a program means to make, such as a year cut to two digits or a hash that wraps.
#pragma once

#include "schedule/pool.hpp"

namespace cobeq::search {

/// Adds those that all likely inputs make, and that smaller or larger numbers do not avoid. Returns
/// whether there were any.
bool addMeantLosses(Context& context, Runner& runner, const Pool& pool);

}  // namespace cobeq::search
