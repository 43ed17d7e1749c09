#include "strategy/starts.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

using program::InstructionId;

/// What carried a fault of the statements around the site to an output may carry this one too.
std::vector<SampleId> witnessesNear(const Pool& pool, InstructionId site) {
  constexpr uint32_t reach = 40;
  std::vector<SampleId> found;
  for (uint32_t step = 0; step < 2 * reach && found.size() < 8; ++step) {
    const InstructionId near(site.index + (step % 2 == 0 ? step / 2 : -(step / 2 + 1)));
    if (near.index >= pool.witnessesAt.size() || pool.witnessesAt[near].empty()) continue;
    if (std::ranges::count(found, pool.witnessesAt[near].front()) == 0)
      found.push_back(pool.witnessesAt[near].front());
  }
  return found;
}

std::set<InstructionId> neighboursInFlow(const Context& context, const Pool& pool, GoalId id) {
  constexpr uint32_t reach = 6;
  const Goal& goal = context.plan.goals[id];
  std::set<InstructionId> found;
  if (pool.visitors[goal.site].isEmpty()) {
    for (const InstructionId gate : stepsInto(context.influence, goal.site))
      context.dataFlow.addWritersOf(gate, found);
  } else if (pool.meeting(id, goal).isEmpty()) {
    context.dataFlow.addWritersOf(goal.site, found);
  } else {
    const size_t end = std::min<size_t>(goal.site.index + reach, pool.visitors.size());
    for (uint32_t at = goal.site.index; at < end && found.empty(); ++at)
      context.dataFlow.addReadersOf(InstructionId(at), found);
  }
  return found;
}

}  // namespace

std::vector<SampleId> startsOf(const Context& context, const Pool& pool, GoalId id, uint32_t level,
                               uint32_t variant) {
  const Goal& goal = context.plan.goals[id];
  const Progress& progress = pool.progress[id];
  InstructionId site = goal.site;
  if (pool.visitors[site].isEmpty()) {
    for (const InstructionId source : stepsInto(context.influence, goal.site)) {
      if (!pool.visitors[source].isEmpty()) site = source;
    }
  }
  while (pool.visitors[site].isEmpty() && context.decision.dominator[site])
    site = context.decision.dominator[site];
  const size_t most = 2 + 3 * level;
  std::vector<SampleId> starts;
  const auto take = [&](const std::vector<SampleId>& list, size_t count) {
    for (size_t at = 0; at < std::min(count, list.size()); ++at) {
      const SampleId sample = list[at == 0 ? 0 : (at + variant) % list.size()];
      if (std::ranges::count(starts, sample) == 0) starts.push_back(sample);
    }
  };
  const bool isUnaimed = std::holds_alternative<AtSite>(goal.aim);
  if (progress.furthest && level > 0) starts.push_back(progress.furthest);
  const bool isMet = !pool.meeting(id, goal).isEmpty();
  if (progress.carrier && (!isUnaimed || pool.witnessesAt[site].empty()) &&
      (isUnaimed || !isMet || variant % 2 == 0))
    starts.push_back(progress.carrier);
  // A mutant is usually exposed by a witness of the boundary that it moves.
  if (site == goal.site)
    take(isUnaimed ? pool.witnessesAt[site] : progress.meeting.samples(), most);
  take(progress.nearest.samples(), (most + 1) / 2);
  take(pool.visitors[site].samples(), (most + 1) / 2);
  take(witnessesNear(pool, site), (most + 1) / 2);
  return starts;
}

std::vector<SampleId> relativesOf(Scout& scout, GoalId goal, size_t most) {
  const Pool& pool = scout.pool();
  const std::set<InstructionId> sites = neighboursInFlow(scout.runner().context(), pool, goal);
  scout.runner().charge(4 * sites.size());
  std::vector<SampleId> all;
  for (const InstructionId site : sites) {
    if (pool.visitors[site].isEmpty()) continue;
    all.push_back(pool.witnessesAt[site].empty() ? pool.visitors[site].best()
                                                 : pool.witnessesAt[site].front());
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  std::vector<SampleId> drawn;
  while (drawn.size() < most && !all.empty()) {
    std::swap(all[scout.below(all.size())], all.back());
    drawn.push_back(all.back());
    all.pop_back();
  }
  return drawn;
}

}  // namespace cobeq::search
