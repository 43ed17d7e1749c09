#include "strategy/route.hpp"

#include <deque>

namespace cobeq::search {

using program::InstructionId;

Route::Route(const analysis::Decision& decision, const analysis::Influence& influence,
             InstructionId site)
    : program_(*decision.program),
      site_(site),
      distances_(program_.instructions.size(), noWay),
      dominates_(program_.instructions.size()) {
  for (InstructionId id = site; id && !dominates_[id]; id = decision.dominator[id])
    dominates_[id] = true;
  distances_[site] = 0;
  std::deque<InstructionId> open{site};
  while (!open.empty()) {
    const InstructionId id = open.front();
    open.pop_front();
    for (const InstructionId source : stepsInto(influence, id)) {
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
