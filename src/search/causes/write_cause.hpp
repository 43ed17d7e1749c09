// A suspect as a cause: its plainest input, its condition in words, and the rules in which it lies.
#pragma once

#include "causes/state.hpp"
#include "causes/suspect.hpp"

namespace cobeq::search {

/// `explained` are the failures that count for it. `plain` may be null.
formats::Cause causeOf(Experiments& experiments, const Suspects& all, Suspect& suspect,
                       const Observations& explained, const Observation* plain);
formats::Cause causeOf(Experiments& experiments, const TargetState& state,
                       const Observations& explained);

}  // namespace cobeq::search
