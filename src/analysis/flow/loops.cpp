#include "flow/loops.hpp"

#include <algorithm>

namespace cobeq::analysis {
namespace {

using namespace program;

/// Instructions go by their positions in the context's reverse postorder.
class LoopFinder {
 public:
  LoopFinder(const FlowGraph& graph, ContextId context,
             const std::function<bool(InstructionId)>& isFailure)
      : program_(graph.program()),
        all_(graph.contexts()[context].order),
        isFailure_(isFailure),
        next_(all_.size()),
        before_(all_.size()),
        later_(all_.size()),
        canLeave_(all_.size()) {
    std::unordered_map<uint32_t, uint32_t> positions;
    for (const InstructionId id : all_) positions.emplace(id.index, positions.size());
    std::vector<Edge> edges;
    for (uint32_t at = 0; at < all_.size(); ++at) {
      graph.edgesOf({context, all_[at]}, edges);
      for (const Edge& edge : edges) {
        canLeave_[at] = canLeave_[at] || edge.kind != Edge::Kind::Next;
        if (edge.kind != Edge::Kind::Next) continue;
        const uint32_t to = positions.at(edge.to.index);
        next_[at].push_back(to);
        before_[to].push_back(at);
        if (to > at) later_[at].push_back(to);
      }
    }
  }

  LoopOrder run() {
    for (uint32_t head = 0; head < all_.size(); ++head) {
      if (std::ranges::any_of(before_[head], [&](uint32_t from) { return from >= head; }))
        addLoop(head);
    }
    putInOrder();
    return std::move(found_);
  }

 private:
  bool jumpsAway(InstructionId id) const {
    const auto* entry = std::get_if<Enter>(&program_.instructions[id].operation);
    return entry != nullptr &&
           std::ranges::any_of(program_.arms[entry->arm].statements, [&](StatementId one) {
             const Statement& statement = program_.statements[one];
             return !isFailure_(statement.start) && statement.text != "EXIT PERFORM";
           });
  }

  void addLoop(uint32_t head) {
    std::vector<uint32_t> tails = before_[head];
    std::erase_if(tails, [&](uint32_t from) { return from < head; });
    std::set<uint32_t> body{head};
    for (std::vector<uint32_t> waiting = tails; !waiting.empty();) {
      const uint32_t at = waiting.back();
      waiting.pop_back();
      if (at > head && body.insert(at).second)
        waiting.insert(waiting.end(), before_[at].begin(), before_[at].end());
    }
    const StatementId own = program_.instructions[all_[tails.front()]].statement;
    const bool isPerform = own && program_.statements[own].verb == "PERFORM";
    std::vector<std::pair<InstructionId, InstructionId>> ends;
    bool isLeftEarly = false;
    for (const uint32_t at : body) {
      if (isPerform) found_.performs[all_[at].index] = own;
      isLeftEarly = isLeftEarly || (canLeave_[at] && !isFailure_(all_[at]));
      for (const uint32_t to : next_[at]) {
        if (body.contains(to) || to < at) continue;
        for (const uint32_t tail : tails) later_[tail].push_back(to);
        if (program_.instructions[all_[at]].statement == own) ends.emplace_back(all_[at], all_[to]);
        isLeftEarly = isLeftEarly ||
                      (program_.instructions[all_[at]].statement != own && jumpsAway(all_[to]));
      }
    }
    if (isPerform && isLeftEarly) found_.contestedEnds.insert(ends.begin(), ends.end());
  }

  void putInOrder() {
    std::vector<uint32_t> missing(all_.size());
    for (const std::vector<uint32_t>& own : later_) {
      for (const uint32_t to : own) ++missing[to];
    }
    std::set<uint32_t> ready;
    std::vector<bool> isDone(all_.size());
    // Loops that cross each other can wait for each other. Then the first that is left goes on.
    for (uint32_t first = 0; first < all_.size(); ++first) {
      if (!isDone[first]) ready.insert(first);
      while (!ready.empty()) {
        const uint32_t at = ready.extract(ready.begin()).value();
        isDone[at] = true;
        found_.order.push_back(all_[at]);
        for (const uint32_t to : later_[at]) {
          if (--missing[to] == 0 && !isDone[to]) ready.insert(to);
        }
      }
    }
  }

  const Program& program_;
  const std::vector<InstructionId>& all_;
  const std::function<bool(InstructionId)>& isFailure_;
  std::vector<std::vector<uint32_t>> next_;
  std::vector<std::vector<uint32_t>> before_;
  std::vector<std::vector<uint32_t>> later_;  ///< What must wait for each.
  std::vector<bool> canLeave_;
  LoopOrder found_;
};

}  // namespace

LoopOrder loopOrderOf(const FlowGraph& graph, ContextId context,
                      const std::function<bool(InstructionId)>& isFailure) {
  return LoopFinder(graph, context, isFailure).run();
}

}  // namespace cobeq::analysis
