// Failures that come of earlier requests: a cache whose key lacks an input, or a value left over.
#pragma once

#include "causes/experiments.hpp"

namespace cobeq::search {

struct TargetState {
  const Observation* witness = nullptr;  ///< Null if it is an experiment of its own.
  Case input;
  formats::FixtureResult result;
  std::optional<Case> before;
  std::optional<Cell> ignored;  ///< The one cell in which `before` differs.
  Observations steady;          ///< Failures that have failed on a fresh start too.
};

/// Nothing if the target seems to answer each input by itself. `plain` may be null.
std::optional<TargetState> findTargetState(Experiments& experiments, const Observations& failures,
                                           const Observation* plain);

}  // namespace cobeq::search
