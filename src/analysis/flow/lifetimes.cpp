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

/// The nodes are the instructions, and then for each context the end of its range and its Return.
uint32_t exitOf(const FlowGraph& graph, ContextId context, bool leaves) {
  return graph.program().instructions.size() + size_t{2} * context.index + (leaves ? 1 : 0);
}

std::set<std::pair<uint32_t, uint32_t>> linksOf(const FlowGraph& graph) {
  const auto endOf = [&](ParagraphId last) { return graph.program().paragraphs[last].end.index; };
  std::set<std::pair<uint32_t, uint32_t>> links;
  std::vector<Edge> edges;
  for (const ContextId id : graph.postorder(std::array{graph.root()}, true)) {
    const Context& context = graph.contexts()[id];
    if (context.last) links.emplace(endOf(context.last), exitOf(graph, id, false));
    for (const InstructionId at : context.order) {
      for (const ContextId callee : graph.entered(at))
        links.emplace(at.index, graph.contexts()[callee].start.index);
      for (const Successor& it : graph.successors(at)) {
        if (it.kind == Successor::Kind::Perform && graph.isCoarse())
          links.emplace(endOf(it.last), after(at).index);
      }
      graph.edgesOf({id, at}, edges);
      for (const Edge& edge : edges) {
        if (edge.kind == Edge::Kind::Returns) continue;
        links.emplace(edge.through ? exitOf(graph, edge.through, edge.throughLeaves) : at.index,
                      edge.to ? edge.to.index : exitOf(graph, id, true));
      }
    }
  }
  return links;
}

/// Filling is liveness with time reversed: what puts data into bytes stands for a read of them.
LivenessGraph::Node fillingOf(Footprints& footprints, InstructionId id, Footprint footprint) {
  const Program& program = footprints.program();
  const Operation& operation = program.instructions[id].operation;
  const auto* move = std::get_if<Move>(&operation);
  if (move != nullptr ? isLiteral(program.exprs[move->from])
                      : std::holds_alternative<Fill>(operation))
    return {.overwrites = footprint.surelyWrites};
  if (const RequestId request = requestAt(footprints.graph(), id)) {
    for (const Parameter& it : requestOf(program, request).parameters) {
      if (it.isPatch && it.place)
        footprint.writes = footprints.sets().subtract(footprint.writes, footprints.of(it.place));
    }
  }
  return {footprint.writes};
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

Store<InstructionId, Lifetime> lifetimesOf(Footprints& footprints, Set bytes, Set atStart,
                                           Set atExit) {
  const FlowGraph& graph = footprints.graph();
  const Program& program = graph.program();
  BitSets& sets = footprints.sets();
  // A callee's LINKAGE is its caller's storage under another name.
  Set passed = 0;
  for (const RegionId id : program.regions.ids()) {
    if (program.regions[id].section == Section::Linkage && program.regions[id].unit != UnitId(0))
      passed = sets.with(passed, footprints.spanOf(id));
  }
  LivenessGraph live;
  live.nodes.resize(program.instructions.size() + 2 * graph.contexts().size());
  LivenessGraph filled = live;
  for (const auto& [from, to] : linksOf(graph)) {
    live.links.push_back({from, to});
    filled.links.push_back({to, from});
  }
  for (const bool leaves : {false, true})
    live.nodes[exitOf(graph, graph.root(), leaves)].reads = sets.intersect(atExit, bytes);
  filled.links.push_back(
      {graph.contexts()[graph.root()].start.index, static_cast<uint32_t>(filled.nodes.size())});
  filled.nodes.push_back({sets.intersect(atStart, bytes)});
  for (const InstructionId id : program.instructions.ids()) {
    if (!graph.reached()[id]) continue;
    const Operation& operation = program.instructions[id].operation;
    Footprint footprint = footprints.of(id);
    if (!graph.calleesOf(id).possible.empty())
      footprint.reads = footprints.of(accessesOf(program, id).reads);
    if (std::holds_alternative<Stop>(operation)) footprint.reads = atExit;
    if (std::holds_alternative<Return>(operation)) footprint.reads = passed;
    for (Set* set : {&footprint.reads, &footprint.surelyWrites, &footprint.writes})
      *set = sets.intersect(*set, bytes);
    live.nodes[id.index] = {footprint.reads, footprint.surelyWrites};
    filled.nodes[id.index] = fillingOf(footprints, id, footprint);
  }
  const std::array solved{solveLiveness(live, sets), solveLiveness(filled, sets)};
  Store<InstructionId, Lifetime> all(program.instructions.size());
  for (const InstructionId id : all.ids())
    all[id] = {solved[0][id.index].after, solved[1][id.index].after};
  return all;
}

}  // namespace cobeq::analysis
