// Makes an input as plain and as short as its duties allow.
#pragma once

#include "execute/runner.hpp"

namespace cobeq::search {

/// With at most so many runs. The result's first grade is no worse than the input's.
Input tidied(Runner& runner, Input input, std::span<const Duty> duties, int runs);

}  // namespace cobeq::search
