#include "schedule/tasks.hpp"

#include <algorithm>

#include "schedule/priors.hpp"
#include "strategy/cheap_moves.hpp"
#include "strategy/extend_dialogue.hpp"
#include "strategy/pursuit.hpp"
#include "strategy/repair_flag.hpp"
#include "strategy/solve_together.hpp"
#include "strategy/starts.hpp"

namespace cobeq::search {

using program::InstructionId;

std::vector<Task> Tasks::of(Arm arm) {
  if (arm.strategy <= Strategy::Solve) return shared(arm);
  return arm.strategy == Strategy::Repair ? repairs(arm) : single(arm);
}

/// Goals with one start share a task.
std::vector<Task> Tasks::shared(Arm arm) {
  constexpr size_t goalsOfTask = 32;
  std::map<SampleId, std::vector<GoalId>> byStart;
  uint32_t variant = 0;
  for (const GoalId id : agenda_.take(arm, isOwed(arm) ? 192 : 16)) {
    variant = agenda_.triesOf(id, arm.strategy) - 1;
    if (arm.strategy == Strategy::Splice) {
      byStart[pool_.meeting(id, context_.plan.goals[id]).best()].push_back(id);
      continue;
    }
    if (arm.strategy == Strategy::Follow) {
      byStart[agenda_.leadOf(id)].push_back(id);
      continue;
    }
    const std::vector<SampleId> starts = startsOf(context_, pool_, id, variant / 2, 0);
    if (variant < starts.size()) byStart[starts[variant]].push_back(id);
  }
  std::vector<Task> tasks;
  for (const auto& [start, all] : byStart) {
    for (size_t first = 0; first < all.size(); first += goalsOfTask) {
      std::vector<GoalId> goals(all.begin() + first,
                                all.begin() + std::min(first + goalsOfTask, all.size()));
      tasks.emplace_back([=, this, start = start, goals = std::move(goals)](Scout& scout) {
        const Sample& sample = pool_.samples[start];
        arm.strategy == Strategy::Splice ? spliceTails(scout, sample, goals)
                                         : solveTogether(scout, sample, goals, variant);
      });
    }
  }
  return tasks;
}

/// Many goals wait for one flag, which is repaired once for each try.
std::vector<Task> Tasks::repairs(Arm arm) {
  std::vector<Task> tasks;
  for (const GoalId id : agenda_.take(arm, 1)) {
    const std::vector<SampleId> starts = startsOf(context_, pool_, id, 0, 0);
    if (starts.empty()) continue;
    const InstructionId setter = flagSetterOf(runner_, pool_.samples[starts.front()], id);
    if (!setter || !repaired_.emplace(setter, arm.tier).second) continue;
    tasks.emplace_back([this, setter, start = starts.front()](Scout& scout) {
      repairFlag(scout, pool_.samples[start], setter);
    });
  }
  return tasks;
}

/// Each further try at a goal gets more work, and slower solvers.
std::vector<Task> Tasks::single(Arm arm) {
  constexpr size_t tasksOfRound = 4;
  std::vector<Task> tasks;
  for (const GoalId id : agenda_.take(arm, tasksOfRound)) {
    if (arm.strategy == Strategy::Extend) {
      tasks.emplace_back([id, work = budget_.turn() << std::min(arm.tier, 2U)](Scout& scout) {
        extendDialogue(scout, id, work);
      });
      continue;
    }
    const uint32_t tries = agenda_.triesOf(id, arm.strategy) - 1;
    const uint64_t work = budget_.turn() << std::min(tries, arm.need == Need::Test ? 4U : 3U);
    const uint32_t level = std::min(arm.need == Need::Rule ? tries : tries + 1, 3U);
    tasks.emplace_back([=](Scout& scout) {
      arm.strategy == Strategy::Cheap ? tryCheapMoves(scout, id, tries, work)
                                      : pursue(scout, id, {level, work, tries});
    });
  }
  return tasks;
}

}  // namespace cobeq::search
