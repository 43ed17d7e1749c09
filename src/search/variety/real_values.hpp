// Gives an input values that a real case could have, and others than its neighbours in the suite.
#pragma once

#include "execute/runner.hpp"

namespace cobeq::search {

struct Variation {
  uint64_t seed = 0;
  int runs = 0;            ///< About so many at most.
  bool keepsPath = false;  ///< Else other rules may fire, as long as the run does as much.
};

/// The result does the duties, and its first grade is no worse than the input's.
Input withRealValues(Runner& runner, Input input, std::span<const Duty> duties,
                     const Variation& variation);

}  // namespace cobeq::search
