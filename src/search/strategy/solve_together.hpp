// The first tries at many goals: one symbolic run of a sample, and a few queries for each goal.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

void solveTogether(Scout& scout, const Sample& start, std::span<const GoalId> goals,
                   uint32_t variant);

/// For goals that the sample meets in a run without an answer: cuts its tape behind each, so that
/// the tails, or the ends of its files, end the run.
void spliceTails(Scout& scout, const Sample& start, std::span<const GoalId> goals);

}  // namespace cobeq::search
