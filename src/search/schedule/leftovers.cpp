#include "schedule/leftovers.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

using prove::Depth;

/// Batch by batch, for as long as each has a proof.
void proveWhileFruitful(Context& context, Crew& crew, const Pool& pool, std::vector<GoalId> left,
                        size_t size) {
  const Store<GoalId, Goal>& goals = context.plan.goals;
  std::ranges::sort(left, {},
                    [&](GoalId id) { return std::pair(mixed(goals[id].site.index, 0), id); });
  for (bool succeeds = true; succeeds && !left.empty();) {
    const std::vector<GoalId> batch(left.end() - std::min(left.size(), size), left.end());
    left.resize(left.size() - batch.size());
    proveImpossible(context, crew, batch, Depth::Thorough, &pool);
    succeeds = std::ranges::any_of(batch, [&](GoalId id) { return !goals[id].impossible.empty(); });
  }
}

/// That a mutant is harmless matters only to say why a side of its test does not show.
std::vector<GoalId> explainersOf(const Context& context, const Pool& pool) {
  const Store<GoalId, Goal>& goals = context.plan.goals;
  std::set<program::InstructionId> sites;
  for (const GoalId id : goals.ids()) {
    const Progress& progress = pool.progress[id];
    if (goals[id].boundary && progress.witness && !progress.merit.shows && goals[id].hidden.empty())
      sites.insert(goals[id].site);
  }
  return openGoals(context, pool, [&](GoalId id) {
    const Goal& goal = goals[id];
    return goal.edit && goal.edit->exprs.empty() && !goal.needs.empty() &&
           sites.contains(goal.site);
  });
}

}  // namespace

std::vector<GoalId> openGoals(const Context& context, const Pool& pool,
                              const std::function<bool(GoalId)>& filter) {
  std::vector<GoalId> open;
  for (const GoalId id : context.plan.goals.ids()) {
    if (isOpen(context.plan.goals[id], pool.progress[id].merit) && filter(id)) open.push_back(id);
  }
  return open;
}

void proveLeftovers(Context& context, Crew& crew, const Pool& pool, const Agenda& agenda) {
  const Store<GoalId, Goal>& goals = context.plan.goals;
  const auto isReached = [&](GoalId id) { return !pool.visitors[goals[id].site].isEmpty(); };
  // What lies behind a test that no run has passed mostly stands or falls with that test.
  for (const bool isNext : {true, false}) {
    const auto isRule = [&](GoalId id) {
      return goals[id].purpose == Purpose::Rule && !isReached(id) &&
             agenda.needOf(id).has_value() == isNext;
    };
    proveImpossible(context, crew, openGoals(context, pool, isRule),
                    isNext ? Depth::Thorough : Depth::Brief, &pool);
  }
  const auto isSide = [&](GoalId id) {
    const Progress& progress = pool.progress[id];
    return goals[id].purpose == Purpose::Boundary && !goals[id].edit && isReached(id) &&
           !progress.witness && progress.meeting.isEmpty();
  };
  proveImpossible(context, crew, openGoals(context, pool, isSide), Depth::Brief, &pool);
  proveWhileFruitful(context, crew, pool, openGoals(context, pool, isSide), 24);
  proveWhileFruitful(context, crew, pool, explainersOf(context, pool), 6);
}

}  // namespace cobeq::search
