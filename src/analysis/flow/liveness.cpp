#include "cobeq/analysis/liveness.hpp"

#include <algorithm>
#include <utility>

namespace cobeq::analysis {

using namespace program;

std::vector<ByteRange> filledBy(const Program& program, const Fill& fill) {
  const Place& place = program.places[fill.to];
  std::vector<ByteRange> ranges;
  for (auto from = fill.mask.begin();
       (from = std::find(from, fill.mask.end(), true)) != fill.mask.end();) {
    const auto to = std::find(from, fill.mask.end(), false);
    ranges.push_back({place.region, place.offset + static_cast<uint32_t>(from - fill.mask.begin()),
                      static_cast<uint32_t>(to - from)});
    from = to;
  }
  return ranges;
}

std::vector<ByteRange> overwrittenBy(const Program& program, const Operation& operation,
                                     const Accesses& accesses) {
  const auto* fill = std::get_if<Fill>(&operation);
  if (fill != nullptr && program.places[fill->to].isFixed()) return filledBy(program, *fill);
  std::vector<ByteRange> ranges;
  for (const PlaceId id : accesses.writes) {
    const Place& place = program.places[id];
    ranges.push_back({place.region, place.offset, place.size});
  }
  return ranges;
}

std::vector<LiveBytes> solveLiveness(const LivenessGraph& graph, BitSets& sets,
                                     const std::function<void()>& onStep) {
  const size_t size = graph.nodes.size();
  std::vector<std::vector<const LivenessGraph::Link*>> into(size);
  for (const LivenessGraph::Link& link : graph.links) into[link.to].push_back(&link);
  std::vector<LiveBytes> live(size);
  std::vector<uint8_t> isStale(size, 1);
  // In sweeps, from the last node to the first and back.
  for (size_t stale = size, sweep = 0; stale > 0; ++sweep) {
    for (size_t step = 0; step < size; ++step) {
      const size_t at = sweep % 2 == 0 ? size - 1 - step : step;
      if (isStale[at] == 0) continue;
      isStale[at] = 0;
      --stale;
      if (onStep) onStep();
      const LivenessGraph::Node& node = graph.nodes[at];
      const Set kept = sets.subtract(live[at].after, node.overwrites);
      Set& before = live[at].before = sets.unite(kept, node.reads);
      if (kept != live[at].after) before = sets.unite(before, node.sources);
      for (const LivenessGraph::Link* link : into[at]) {
        Set& after = live[link->from].after;
        const Set grown = sets.unite(after, sets.subtract(before, link->overwrites));
        if (std::exchange(after, grown) != grown && std::exchange(isStale[link->from], 1) == 0)
          ++stale;
      }
    }
  }
  return live;
}

}  // namespace cobeq::analysis
