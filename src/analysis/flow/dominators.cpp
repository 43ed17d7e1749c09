#include "flow/dominators.hpp"

#include <algorithm>
#include <numeric>

namespace cobeq::analysis {
namespace {

using program::InstructionId;

constexpr uint32_t none = UINT32_MAX;

/// Lengauer and Tarjan's forest, over the numbers that a depth-first search gave.
struct Forest {
  explicit Forest(size_t size) : semi(size), ancestor(size, none) {
    std::iota(semi.begin(), semi.end(), 0);
    best = semi;
  }

  /// The node of least `semi` on the way from `node` up to its root.
  uint32_t least(uint32_t node) {
    if (ancestor[node] == none) return node;
    for (uint32_t at = node; ancestor[ancestor[at]] != none; at = ancestor[at]) path.push_back(at);
    for (; !path.empty(); path.pop_back()) {
      const uint32_t at = path.back();
      if (semi[best[ancestor[at]]] < semi[best[at]]) best[at] = best[ancestor[at]];
      ancestor[at] = ancestor[ancestor[at]];
    }
    return best[node];
  }

  std::vector<uint32_t> semi;
  std::vector<uint32_t> ancestor;
  std::vector<uint32_t> best;
  std::vector<uint32_t> path;
};

}  // namespace

Neighbours reversed(const Neighbours& graph) {
  Neighbours result(graph.size());
  for (const InstructionId from : graph.ids()) {
    for (const InstructionId to : graph[from]) result[to].push_back(from);
  }
  return result;
}

Store<InstructionId, InstructionId> dominatorsOf(const Neighbours& graph, InstructionId root) {
  Store<InstructionId, uint32_t> numberOf(graph.size(), none);
  std::vector<InstructionId> nodes;
  std::vector<uint32_t> parent;
  for (std::vector<std::pair<InstructionId, uint32_t>> stack{{root, 0}}; !stack.empty();) {
    const auto [node, from] = stack.back();
    stack.pop_back();
    if (numberOf[node] != none) continue;
    numberOf[node] = nodes.size();
    nodes.push_back(node);
    parent.push_back(from);
    for (const InstructionId to : graph[node]) stack.emplace_back(to, numberOf[node]);
  }

  const Neighbours before = reversed(graph);
  Forest forest(nodes.size());
  std::vector<uint32_t> nearest(nodes.size());
  std::vector<std::vector<uint32_t>> waiting(nodes.size());
  for (uint32_t node = nodes.size() - 1; node > 0; --node) {
    for (const InstructionId from : before[nodes[node]]) {
      if (numberOf[from] == none) continue;
      forest.semi[node] = std::min(forest.semi[node], forest.semi[forest.least(numberOf[from])]);
    }
    waiting[forest.semi[node]].push_back(node);
    forest.ancestor[node] = parent[node];
    for (const uint32_t other : std::exchange(waiting[parent[node]], {})) {
      const uint32_t least = forest.least(other);
      nearest[other] = forest.semi[least] < forest.semi[other] ? least : parent[node];
    }
  }

  Store<InstructionId, InstructionId> dominators(graph.size());
  for (uint32_t node = 1; node < nodes.size(); ++node) {
    if (nearest[node] != forest.semi[node]) nearest[node] = nearest[nearest[node]];
    dominators[nodes[node]] = nodes[nearest[node]];
  }
  return dominators;
}

}  // namespace cobeq::analysis
