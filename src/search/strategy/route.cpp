#include "strategy/route.hpp"

#include <deque>

namespace cobeq::search {

using program::InstructionId;

void Route::measure() const {
  distances_ = decltype(distances_)(program_.instructions.size(), noWay);
  dominates_ = decltype(dominates_)(program_.instructions.size());
  for (InstructionId id = site_; id && !dominates_[id]; id = decision_.dominator[id])
    dominates_[id] = true;
  distances_[site_] = 0;
  std::deque<InstructionId> open{site_};
  while (!open.empty()) {
    const InstructionId id = open.front();
    open.pop_front();
    for (const InstructionId source : stepsInto(influence_, id)) {
      const bool branches =
          std::holds_alternative<program::Branch>(program_.instructions[source].operation);
      const uint32_t distance = distances_[id] + (branches ? 1 : 0);
      if (distance >= distances_[source]) continue;
      distances_[source] = distance;
      branches ? open.push_back(source) : open.push_front(source);
    }
  }
}

uint32_t Route::after(InstructionId at, bool outcome) const {
  if (distances_.empty()) measure();
  const auto& branch = std::get<program::Branch>(program_.instructions[at].operation);
  return distances_[outcome ? branch.whenTrue : branch.whenFalse];
}

bool Route::guards(InstructionId at, bool outcome, bool leadsUp) const {
  const auto& branch = std::get<program::Branch>(program_.instructions[at].operation);
  if (after(at, outcome) == noWay) return false;
  if (at == site_) return false;
  return after(at, !outcome) == noWay || dominates_[outcome ? branch.whenTrue : branch.whenFalse] ||
         (leadsUp && after(at, outcome) < after(at, !outcome));
}

}  // namespace cobeq::search
