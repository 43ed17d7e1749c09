#include "goals/wanted.hpp"

#include <algorithm>

namespace cobeq::search {

Wanted::Wanted(const Plan& plan)
    : plan_(plan),
      has_(plan.goals.size()),
      sites_(plan.aimedAt.size()),
      watched_(plan.aimedAt.size()) {}

Wanted::Wanted(const Plan& plan, const std::vector<bool>& goals) : Wanted(plan) {
  for (const GoalId id : plan.goals.ids()) set(id, goals[id.index]);
}

void Wanted::set(GoalId id, bool isWanted) {
  if (has_[id] == isWanted) return;
  has_[id] = isWanted;
  const Goal& goal = plan_.goals[id];
  if (std::holds_alternative<AtBreach>(goal.aim)) return;
  Site& site = sites_[goal.site];
  std::vector<GoalId>& list = isOfWholeRun(goal.aim) ? site.after : site.during;
  const auto place = std::ranges::lower_bound(list, id);
  isWanted ? list.insert(place, id) : list.erase(place);
  watched_[goal.site.index] = site.during.empty() ? 0 : 1;
}

}  // namespace cobeq::search
