// A parallel run that has not reached its last record, and so cannot meet the gate.
#pragma once

#include <algorithm>

#include "cobeq/formats/parallel_run.hpp"

namespace cobeq::formats {

inline constexpr std::string_view unfinishedFact = "Unfinished";

inline void markUnfinished(ParallelRun& run) {
  run.facts.emplace_back(unfinishedFact, "the run stopped before its end, or is still going");
}

inline bool isUnfinished(const ParallelRun& run) {
  return std::ranges::any_of(run.facts,
                             [](const auto& one) { return one.first == unfinishedFact; });
}

}  // namespace cobeq::formats
