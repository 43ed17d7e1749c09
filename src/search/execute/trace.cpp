#include "execute/trace.hpp"

#include <algorithm>
#include <unordered_map>

namespace cobeq::search {

void Trace::start(std::span<const GoalId> watched) {
  path.clear();
  events.clear();
  goals.assign(watched.begin(), watched.end());
  chances.resize(goals.size());
  for (std::vector<Chance>& its : chances) its.clear();
}

const Chance* firstHit(const std::vector<Chance>& chances) {
  const auto hit = std::ranges::find_if(
      chances, [](const Chance& chance) { return chance.match.truth.isTrue(); });
  return hit == chances.end() ? nullptr : &*hit;
}

size_t Trace::stepAfter(program::InstructionId instruction) const {
  return path.rend() - std::find(path.rbegin(), path.rend(), instruction);
}

std::vector<uint32_t> align(const Trace& original, const Trace& faulty) {
  std::vector<uint32_t> matches(faulty.events.size(), unmatched);
  const auto isSame = [](const Event& a, const Event& b) {
    return a.at == b.at && a.kind == b.kind;
  };
  uint32_t common = 0;
  for (; common < std::min(original.events.size(), faulty.events.size()) &&
         isSame(original.events[common], faulty.events[common]);
       ++common) {
    matches[common] = common;
  }
  if (common == faulty.events.size()) return matches;
  const auto keyOf = [](const Event& event) {
    return uint64_t{event.at.index} * 4 + static_cast<uint64_t>(event.kind);
  };
  // Each event's next occurrence, chained from the first.
  std::vector<uint32_t> following(original.events.size(), unmatched);
  std::unordered_map<uint64_t, uint32_t> next;
  for (uint32_t at = original.events.size(); at-- > common;) {
    const auto [place, isNew] = next.try_emplace(keyOf(original.events[at]), at);
    if (!isNew) following[at] = std::exchange(place->second, at);
  }
  for (uint32_t at = common; at < faulty.events.size(); ++at) {
    const auto place = next.find(keyOf(faulty.events[at]));
    if (place == next.end() || place->second == unmatched) continue;
    matches[at] = place->second;
    place->second = following[place->second];
  }
  return matches;
}

std::vector<uint32_t> turningPoints(const Trace& trace, const Route& route, size_t firstStep) {
  std::vector<uint32_t> points;
  for (uint32_t at = trace.events.size(); at-- > 0 && trace.events[at].step >= firstStep;) {
    const Event& event = trace.events[at];
    if (event.kind == EventKind::Test &&
        route.after(event.at, !event.outcome) < route.after(event.at, event.outcome))
      points.push_back(at);
  }
  std::ranges::stable_sort(points, {}, [&](uint32_t at) {
    return std::pair(route.after(trace.events[at].at, !trace.events[at].outcome),
                     trace.events[at].gap);
  });
  return points;
}

}  // namespace cobeq::search
