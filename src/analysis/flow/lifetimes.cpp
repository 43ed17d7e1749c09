#include "flow/lifetimes.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "cobeq/front/program/request.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// Kosaraju's second pass, for which a context's order is the first.
std::vector<bool> cyclesOf(const FlowGraph& graph, ContextId id) {
  const std::vector<InstructionId>& order = graph.contexts()[id].order;
  std::unordered_map<uint32_t, uint32_t> positions;
  for (const InstructionId instruction : order) {
    positions.emplace(instruction.index, positions.size());
  }
  std::vector<std::vector<uint32_t>> before(order.size());
  std::vector<Edge> edges;
  for (uint32_t at = 0; at < order.size(); ++at) {
    graph.edgesOf({id, order[at]}, edges);
    for (const Edge& edge : edges) {
      if (edge.to) before[positions.at(edge.to.index)].push_back(at);
    }
  }
  std::vector<bool> isInCycle(order.size());
  std::vector<uint32_t> leaders(order.size(), UINT32_MAX);
  for (uint32_t leader = 0; leader < order.size(); ++leader) {
    if (leaders[leader] != UINT32_MAX) continue;
    leaders[leader] = leader;
    for (std::vector<uint32_t> stack{leader}; !stack.empty();) {
      const uint32_t at = stack.back();
      stack.pop_back();
      for (const uint32_t other : before[at]) {
        if (leaders[other] == UINT32_MAX) stack.push_back(other);
        leaders[other] = std::min(leaders[other], leader);
        if (leaders[other] == leader) isInCycle[other] = isInCycle[at] = true;
      }
    }
  }
  return isInCycle;
}

}  // namespace

RequestId requestAt(const FlowGraph& graph, InstructionId instruction) {
  const Operation& operation = graph.program().instructions[instruction].operation;
  if (const auto* effect = std::get_if<Effect>(&operation)) return effect->request;
  const auto* call = std::get_if<Call>(&operation);
  return call != nullptr && !graph.calleesOf(instruction).isCertain ? call->request : RequestId();
}

Store<InstructionId, bool> repeatedIn(const FlowGraph& graph) {
  Store<InstructionId, bool> repeated(graph.program().instructions.size(), graph.isCoarse());
  std::vector<ContextId> order = graph.postorder(std::array{graph.root()}, true);
  std::ranges::reverse(order);
  std::vector<ContextId> looping;
  Store<ContextId, bool> isVisited(graph.contexts().size());
  for (const ContextId id : order) {
    isVisited[id] = true;
    const std::vector<InstructionId>& instructions = graph.contexts()[id].order;
    const std::vector<bool> isInCycle = cyclesOf(graph, id);
    for (size_t at = 0; at < instructions.size(); ++at) {
      if (isInCycle[at]) repeated[instructions[at]] = true;
      for (const ContextId callee : graph.entered(instructions[at])) {
        // Callers come first, so one that was visited is part of a recursion.
        if (isInCycle[at] || isVisited[callee]) looping.push_back(callee);
      }
    }
  }
  for (const ContextId id : graph.postorder(looping, true)) {
    for (const InstructionId instruction : graph.contexts()[id].order) repeated[instruction] = true;
  }
  return repeated;
}

uint32_t Lifetimes::exitOf(ContextId context, bool leaves) const {
  return program_.instructions.size() + size_t{2} * context.index + (leaves ? 1 : 0);
}

Lifetimes::Lifetimes(const FlowGraph& graph, Footprints& footprints)
    : graph_(graph),
      program_(graph.program()),
      footprints_(footprints),
      sets_(footprints.sets()),
      isReached_(graph.reachedFrom(std::array{graph.root()})) {
  blank_.nodes.resize(program_.instructions.size() + 2 * graph.contexts().size());
  std::set<std::pair<uint32_t, uint32_t>> links;
  std::vector<Edge> edges;
  for (const ContextId id : graph.postorder(std::array{graph.root()}, true)) {
    const Context& context = graph.contexts()[id];
    if (context.last) links.emplace(program_.paragraphs[context.last].end.index, exitOf(id, false));
    for (const InstructionId instruction : context.order) {
      for (const ContextId callee : graph.entered(instruction)) {
        links.emplace(instruction.index, graph.contexts()[callee].start.index);
      }
      graph.edgesOf({id, instruction}, edges);
      for (const Edge& edge : edges) {
        if (edge.kind == Edge::Kind::Returns) continue;
        links.emplace(edge.through ? exitOf(edge.through, edge.throughLeaves) : instruction.index,
                      edge.to ? edge.to.index : exitOf(id, true));
      }
    }
  }
  for (const auto& [from, to] : links) blank_.links.push_back({from, to});
}

Store<InstructionId, Set> Lifetimes::solve(const LivenessGraph& graph) {
  const std::vector<LiveBytes> live = solveLiveness(graph, sets_);
  Store<InstructionId, Set> result(program_.instructions.size());
  for (const InstructionId id : result.ids()) result[id] = live[id.index].after;
  return result;
}

Store<InstructionId, Set> Lifetimes::liveAfter(Set bytes, Set atExit) {
  // A callee's LINKAGE is its caller's storage under another name.
  Set passed = 0;
  for (const RegionId id : program_.regions.ids()) {
    const Region& region = program_.regions[id];
    if (region.section != Section::Linkage || region.unit == UnitId(0)) continue;
    passed = sets_.with(passed, footprints_.spanOf(id));
  }
  LivenessGraph flow = blank_;
  const Set seen = sets_.intersect(atExit, bytes);
  for (const bool leaves : {false, true}) flow.nodes[exitOf(graph_.root(), leaves)].reads = seen;
  for (const InstructionId id : program_.instructions.ids()) {
    if (!isReached_[id]) continue;
    const Operation& operation = program_.instructions[id].operation;
    const Footprint footprint = footprints_.of(id);
    Set reads = footprint.reads;
    if (!graph_.calleesOf(id).possible.empty())
      reads = footprints_.of(accessesOf(program_, id).reads);
    if (std::holds_alternative<Stop>(operation)) reads = seen;
    if (std::holds_alternative<Return>(operation)) reads = passed;
    flow.nodes[id.index] = {sets_.intersect(reads, bytes),
                            sets_.intersect(footprint.surelyWrites, bytes)};
  }
  return solve(flow);
}

bool Lifetimes::writesLiteral(InstructionId instruction) const {
  const Operation& operation = program_.instructions[instruction].operation;
  const auto* move = std::get_if<Move>(&operation);
  return std::holds_alternative<Fill>(operation) ||
         (move != nullptr && isLiteral(program_.exprs[move->from]));
}

/// It is liveness with time reversed: what fills bytes stands for a read of them.
Store<InstructionId, Set> Lifetimes::filledBefore(Set bytes, Set atStart) {
  LivenessGraph flow = blank_;
  for (LivenessGraph::Link& link : flow.links) std::swap(link.from, link.to);
  flow.links.push_back(
      {graph_.contexts()[graph_.root()].start.index, static_cast<uint32_t>(flow.nodes.size())});
  flow.nodes.push_back({sets_.intersect(atStart, bytes)});
  for (const InstructionId id : program_.instructions.ids()) {
    if (!isReached_[id]) continue;
    const Footprint footprint = footprints_.of(id);
    LivenessGraph::Node& node = flow.nodes[id.index];
    if (writesLiteral(id)) {
      node.overwrites = sets_.intersect(footprint.surelyWrites, bytes);
      continue;
    }
    node.reads = sets_.intersect(footprint.writes, bytes);
    const RequestId request = requestAt(graph_, id);
    if (!request) continue;
    for (const Parameter& parameter : requestOf(program_, request).parameters) {
      if (parameter.isPatch && parameter.place)
        node.reads = sets_.subtract(node.reads, footprints_.of(parameter.place));
    }
  }
  return solve(flow);
}

}  // namespace cobeq::analysis
