#include "flow/must_flow.hpp"

#include <set>
#include <unordered_map>
#include <utility>

namespace cobeq::analysis {

using program::InstructionId;

MustFlow::MustFlow(const FlowGraph& graph, MustDomain domain)
    : graph_(graph),
      domain_(std::move(domain)),
      summaries_(graph.contexts().size()),
      isSummarised_(graph.contexts().size()),
      before_(graph.program().instructions.size()),
      isStale_(graph.program().instructions.size()) {}

bool MustFlow::narrow(Facts& known, Facts facts) const {
  const Facts common = known == unreached ? facts : domain_.common(known, facts);
  return std::exchange(known, common) != common;
}

Facts MustFlow::along(const Edge& edge, Facts facts) const {
  if (!edge.through || (!domain_.throughCalls && !graph_.contexts()[edge.through].last)) {
    return facts;
  }
  const Exits& exits = summaries_[edge.through];
  const Facts added = edge.throughLeaves ? exits.leaving : exits.returning;
  // A range that performs itself has no summary yet, and then promises nothing.
  return added == unreached ? facts : domain_.followedBy(facts, added);
}

MustFlow::Exits MustFlow::run(ContextId id, Facts atStart) {
  const Context& context = graph_.contexts()[id];
  for (const InstructionId instruction : context.order) before_[instruction] = unreached;
  before_[context.start] = atStart;
  isStale_[context.start] = true;
  Exits exits;
  for (size_t stale = 1; stale > 0;) {
    for (const InstructionId instruction : context.order) {
      if (!isStale_[instruction]) continue;
      isStale_[instruction] = false;
      --stale;
      const Facts facts = domain_.after(before_[instruction], instruction);
      graph_.edgesOf({id, instruction}, edges_);
      for (const Edge& edge : edges_) {
        if (edge.kind != Edge::Kind::Next) {
          narrow(edge.kind == Edge::Kind::Returns ? exits.returning : exits.leaving,
                 along(edge, facts));
        } else if (narrow(before_[edge.to], along(edge, facts)) && !isStale_[edge.to]) {
          isStale_[edge.to] = true;
          ++stale;
        }
      }
    }
  }
  return exits;
}

std::vector<ContextId> MustFlow::summarise(ContextId root) {
  std::vector<ContextId> order = graph_.postorder({&root, 1}, domain_.throughCalls);
  for (const ContextId context : order) {
    if (isSummarised_[context]) continue;
    summaries_[context] = run(context, 0);
    isSummarised_[context] = true;
  }
  return order;
}

void MustFlow::solve(ContextId root, const Visitor& visit) {
  const std::vector<ContextId> order = summarise(root);
  std::unordered_map<uint32_t, size_t> positions;
  for (const ContextId context : order) positions.emplace(context.index, positions.size());
  std::vector<Facts> atStart(order.size(), unreached);
  atStart.back() = 0;
  // In whole sweeps from the root down, so that a recursion is not started again for each change.
  std::set<size_t, std::greater<>> waiting{order.size() - 1};
  for (size_t position = order.size(); !waiting.empty();) {
    const auto next = waiting.upper_bound(position);
    position = waiting.extract(next != waiting.end() ? next : waiting.begin()).value();
    run(order[position], atStart[position]);
    for (const InstructionId instruction : graph_.contexts()[order[position]].order) {
      visit(instruction, before_[instruction]);
      for (const ContextId callee : graph_.entered(instruction)) {
        if (!domain_.throughCalls && !graph_.contexts()[callee].last) continue;
        const size_t inner = positions.at(callee.index);
        if (narrow(atStart[inner], before_[instruction])) waiting.insert(inner);
      }
    }
  }
}

Facts MustFlow::whenLeaving(ContextId context) const {
  return summaries_[context].leaving == unreached ? 0 : summaries_[context].leaving;
}

}  // namespace cobeq::analysis
