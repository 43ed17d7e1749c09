// Orders blocks so that a loop's are together, its head first: Bourdoncle's nested components.
#include <algorithm>

#include "graph/graph.hpp"

namespace cobeq::prove {
namespace {

using Component = std::vector<BlockId>;

class Orderer {
 public:
  Orderer(Graph& graph, Budget& budget)
      : graph_(graph),
        budget_(budget),
        number_(graph.blocks.size()),
        lowest_(graph.blocks.size()) {}

  std::vector<BlockId> sorted;

  /// Appends what can be reached from `roots` without passing a block that has a number.
  void append(const std::vector<BlockId>& roots, int depth) {
    constexpr int deepestLoop = 100;
    if (depth > deepestLoop) throw GaveUp{};
    std::vector<Component> components;
    for (const BlockId root : roots) {
      if (root && number_[root] == 0) search(root, components);
    }
    std::ranges::reverse(components);
    for (const Component& component : components) {
      const BlockId head = component.front();
      const std::vector<BlockId>& next = graph_.blocks[head].next;
      sorted.push_back(head);
      if (component.size() == 1 && std::ranges::find(next, head) == next.end()) continue;
      for (size_t at = 1; at < component.size(); ++at) number_[component[at]] = 0;
      append(next, depth + 1);
      graph_.blocks[head].loopEnd = sorted.size();
    }
  }

 private:
  static constexpr uint32_t finished = UINT32_MAX;

  /// Tarjan's algorithm, without recursion.
  void search(BlockId root, std::vector<Component>& components) {
    std::vector<std::pair<BlockId, size_t>> trail;
    std::vector<BlockId> open;
    const auto enter = [&](BlockId block) {
      budget_.spend(1);
      number_[block] = lowest_[block] = open.size() + 1;
      open.push_back(block);
      trail.emplace_back(block, 0);
    };
    enter(root);
    while (!trail.empty()) {
      const BlockId block = trail.back().first;
      const std::vector<BlockId>& next = graph_.blocks[block].next;
      if (trail.back().second < next.size()) {
        const BlockId other = next[next.size() - ++trail.back().second];
        if (other && number_[other] == 0) {
          enter(other);
        } else if (other) {
          lowest_[block] = std::min(lowest_[block], number_[other]);
        }
        continue;
      }
      trail.pop_back();
      if (lowest_[block] < number_[block]) {
        uint32_t& parent = lowest_[trail.back().first];
        parent = std::min(parent, lowest_[block]);
        continue;
      }
      const size_t first = number_[block] - 1;
      components.emplace_back(open.begin() + first, open.end());
      open.resize(first);
      for (const BlockId member : components.back()) number_[member] = finished;
    }
  }

  Graph& graph_;
  Budget& budget_;
  Store<BlockId, uint32_t> number_;
  Store<BlockId, uint32_t> lowest_;
};

}  // namespace

void order(Graph& graph, Budget& budget) {
  Orderer orderer(graph, budget);
  orderer.append(graph.starts, 0);
  Store<BlockId, BlockId> renamed(graph.blocks.size());
  Store<BlockId, Block> blocks;
  for (const BlockId id : orderer.sorted) renamed[id] = blocks.add(std::move(graph.blocks[id]));
  for (Block& block : blocks) {
    for (BlockId& next : block.next) next = next ? renamed[next] : next;
  }
  for (BlockId& start : graph.starts) start = renamed[start];
  graph.blocks = std::move(blocks);
}

}  // namespace cobeq::prove
