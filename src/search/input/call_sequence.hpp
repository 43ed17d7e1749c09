// A sequence of calls of a program that keeps state, as the search holds it.
#pragma once

#include <memory>
#include <vector>

#include "input/slot.hpp"

namespace cobeq::search {

/// So many calls in a row with one input.
struct Streak {
  std::shared_ptr<const Input> input;
  uint64_t times = 1;
};

using Calls = std::vector<Streak>;

uint64_t callCountOf(const Calls& calls);
/// With one more call at the end.
Calls followedBy(Calls calls, std::shared_ptr<const Input> input);
/// The first so many calls.
Calls firstOf(const Calls& calls, uint64_t count);
/// The same calls in the fewest streaks, but for the last `singles`, which have one each.
Calls regrouped(const Calls& calls, uint64_t singles);

}  // namespace cobeq::search
