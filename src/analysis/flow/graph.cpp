#include "flow/graph.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/base/mapped.hpp"

namespace cobeq::analysis {

using namespace program;

namespace {

/// Depth first. `expand(node, visit)` visits the node's successors, or is false if it was seen.
template <class Node, class Expand>
std::vector<Node> postorderFrom(std::span<const Node> roots, const Expand& expand) {
  std::vector<Node> order;
  std::vector<std::pair<Node, bool>> stack;
  const auto visit = [&](Node node) { stack.emplace_back(node, false); };
  std::ranges::for_each(roots, visit);
  while (!stack.empty()) {
    const auto [node, isDone] = stack.back();
    stack.back().second = true;
    if (isDone) order.push_back(node);
    if (isDone || !expand(node, visit)) stack.pop_back();
  }
  return order;
}

}  // namespace

/// Starts from the hope that nothing returns and nothing falls through an outer range's end, and
/// gives it up piece by piece, so that recursion needs no case of its own.
class FlowGraph::Builder {
 public:
  explicit Builder(FlowGraph& graph)
      : graph_(graph),
        program_(graph.program_),
        contexts_(graph.contexts_),
        sets_(graph.paragraphSets_) {}

  /// False if it gave up.
  bool build(InstructionId start, ParagraphId last) {
    contexts_.clear();
    graph_.entries_.clear();
    graph_.endsRange_ = Store<ParagraphId, bool>(program_.paragraphs.size());
    graph_.entered_ = Store<InstructionId, std::vector<ContextId>>(program_.instructions.size());
    graph_.root_ = contextOf(start, last);
    for (const Unit& unit : program_.units) {
      const auto contextAt = [this](const Entry& entry) { return contextOf(entry.start, {}); };
      graph_.entries_.add(mapped(unit.entries, contextAt));
    }
    findEntered();
    states_.resize(contexts_.size());
    open(graph_.root_, 0);
    for (const UnitId unit : program_.units.ids()) {
      if (last && unit == UnitId(0)) continue;
      for (const ContextId entry : graph_.entries_[unit]) open(entry, 0);
    }
    settle();
    if (isOverLimit()) return false;
    Store<InstructionId, ContextId> seenIn(program_.instructions.size());
    for (const ContextId context : contexts_.ids()) {
      if (states_[context.index].isOpen) putInOrder(context, seenIn);
    }
    return true;
  }

 private:
  struct State {
    bool isOpen = false;
    bool hasGrown = false;
    bool hasFewerActive = false;
    std::vector<InstructionId> heldEnds;  ///< Where an outer range takes control back, so far.
  };

  ContextId contextOf(InstructionId start, ParagraphId last) {
    const auto [at, isNew] = contextIds_.try_emplace({start, last});
    if (isNew) at->second = contexts_.add({.start = start, .last = last});
    if (last) graph_.endsRange_[last] = true;
    return at->second;
  }

  void findEntered() {
    for (const InstructionId id : program_.instructions.ids()) {
      for (const Successor& it : graph_.successors_[id]) {
        if (it.kind == Successor::Kind::Perform && !graph_.isCoarse_)
          graph_.entered_[id].push_back(contextOf(it.to, it.last));
      }
      for (const Callee& callee : graph_.calleesOf(id).possible) {
        graph_.entered_[id].push_back(graph_.entries_[callee.unit][callee.entry]);
      }
    }
  }

  Set withEnd(Set set, ParagraphId paragraph) {
    return paragraph ? sets_.with(set, {paragraph.index, paragraph.index + 1}) : set;
  }

  void open(ContextId id, Set active) {
    Context& context = contexts_[id];
    State& state = states_[id.index];
    if (!std::exchange(state.isOpen, true)) {
      context.active = active;
      reach({id, context.start});
    } else if (!sets_.isSubset(context.active, active)) {
      context.active = sets_.intersect(context.active, active);
      if (!std::exchange(state.hasFewerActive, true)) narrowed_.push_back(id);
    }
  }

  void openFrom(ContextId caller, ContextId callee) {
    const Context& outer = contexts_[caller];
    open(callee, contexts_[callee].last ? withEnd(outer.active, outer.last) : 0);
  }

  void reach(Site site) {
    uint64_t& seen = seen_[uint64_t{site.context.index} << 32 | site.instruction.index / 64];
    const uint64_t bit = uint64_t{1} << site.instruction.index % 64;
    if ((seen & bit) != 0) return;
    seen |= bit;
    ++nodes_;
    fresh_.push_back(site);
  }

  bool isOverLimit() const {
    return !graph_.isCoarse_ && nodes_ > limits::flowNodes + 10 * program_.instructions.size();
  }

  void grow(ContextId id) {
    if (!std::exchange(states_[id.index].hasGrown, true)) grown_.push_back(id);
  }

  void pass(ContextId id, Set ends) {
    Context& context = contexts_[id];
    if (!context.last || sets_.isSubset(ends, context.passes)) return;
    context.passes = sets_.unite(context.passes, ends);
    grow(id);
  }

  void meet(Site site) {
    for (const ContextId callee : graph_.entered(site.instruction)) {
      contexts_[callee].sites.push_back(site);
      contexts_[site.context].callees.push_back(callee);
      openFrom(site.context, callee);
    }
    const Context& context = contexts_[site.context];
    const auto* end = std::get_if<EndParagraph>(&program_.instructions[site.instruction].operation);
    if (end != nullptr && end->paragraph != context.last && graph_.endsRange(end->paragraph)) {
      if (context.last) pass(site.context, withEnd(0, end->paragraph));
      if (sets_.contains(context.active, end->paragraph.index)) {
        states_[site.context.index].heldEnds.push_back(site.instruction);
      }
    }
    follow(site);
  }

  void follow(Site site) {
    for (const ContextId callee : graph_.entered(site.instruction)) {
      pass(site.context, contexts_[callee].passes);
    }
    graph_.edgesOf(site, edges_);
    Context& context = contexts_[site.context];
    for (const Edge& edge : edges_) {
      if (edge.kind == Edge::Kind::Next) {
        reach({site.context, edge.to});
      } else if (!std::exchange(edge.kind == Edge::Kind::Returns ? context.returns : context.leaves,
                                true)) {
        grow(site.context);
      }
    }
  }

  void settle() {
    while (!fresh_.empty() || !narrowed_.empty() || !grown_.empty()) {
      while (!fresh_.empty()) {
        const Site site = fresh_.back();
        fresh_.pop_back();
        meet(site);
        if (isOverLimit()) return;
      }
      for (const ContextId id : std::exchange(narrowed_, {})) {
        states_[id.index].hasFewerActive = false;
        for (const InstructionId end : states_[id.index].heldEnds) follow({id, end});
        for (const ContextId callee : contexts_[id].callees) openFrom(id, callee);
      }
      for (const ContextId id : std::exchange(grown_, {})) {
        states_[id.index].hasGrown = false;
        for (const Site site : contexts_[id].sites) follow(site);
      }
    }
  }

  void putInOrder(ContextId id, Store<InstructionId, ContextId>& seenIn) {
    Context& context = contexts_[id];
    context.order =
        postorderFrom<InstructionId>({&context.start, 1}, [&](InstructionId at, auto visit) {
          if (std::exchange(seenIn[at], id) == id) return false;
          graph_.edgesOf({id, at}, edges_);
          for (const Edge& edge : edges_) {
            if (edge.to) visit(edge.to);
          }
          return true;
        });
    std::ranges::reverse(context.order);
  }

  FlowGraph& graph_;
  const Program& program_;
  Store<ContextId, Context>& contexts_;
  BitSets& sets_;
  std::map<std::pair<InstructionId, ParagraphId>, ContextId> contextIds_;
  std::vector<State> states_;
  std::unordered_map<uint64_t, uint64_t> seen_;
  size_t nodes_ = 0;
  std::vector<Site> fresh_;
  std::vector<ContextId> narrowed_;
  std::vector<ContextId> grown_;
  std::vector<Edge> edges_;
};

FlowGraph::FlowGraph(const Program& program, InstructionId start, ParagraphId last,
                     AtMissingCopybook atMissing)
    : program_(program), callees_(findCallees(program)), paragraphSets_(program.paragraphs.size()) {
  for (const InstructionId id : program.instructions.ids()) {
    const auto* unsupported = std::get_if<Unsupported>(&program.instructions[id].operation);
    const bool stops = atMissing == AtMissingCopybook::Stop && unsupported != nullptr &&
                       !unsupported->missingCopybooks.empty();
    successors_.add(stops ? std::vector<Successor>() : successorsOf(program, id));
  }
  isCoarse_ = !Builder(*this).build(start, last);
  if (isCoarse_) Builder(*this).build(start, last);
  reached_ = reachedFrom({&root_, 1});
}

void FlowGraph::addEdgesThrough(Site site, std::vector<Edge>& edges) const {
  const InstructionId next = after(site.instruction);
  const ParagraphId last = contexts_[site.context].last;
  for (const ContextId id : entered(site.instruction)) {
    const Context& callee = contexts_[id];
    if (callee.returns) edges.push_back({.to = next, .through = id});
    if (callee.leaves && !callee.last) edges.push_back({Edge::Kind::Next, next, id, true});
    if (callee.leaves && callee.last) edges.push_back({Edge::Kind::Leaves, {}, id, true});
    // The callee can reach the end of this range, which then returns from within it.
    if (last && paragraphSets_.contains(callee.passes, last.index)) {
      edges.push_back({Edge::Kind::Returns});
    }
  }
}

void FlowGraph::edgesOf(Site site, std::vector<Edge>& edges) const {
  edges.clear();
  for (const Successor& it : successors_[site.instruction]) {
    switch (it.kind) {
      case Successor::Kind::Next:
      case Successor::Kind::Jump:
        edges.push_back({.to = it.to});
        break;
      case Successor::Kind::Perform:
        if (isCoarse_) edges = {{.to = it.to}, {.to = after(site.instruction)}};
        break;
      case Successor::Kind::EndParagraph: {
        // The context knows its own PERFORM, and of those around it only the ones that are sure.
        const Context& context = contexts_[site.context];
        const bool endsOuter = paragraphSets_.contains(context.active, it.last.index);
        const auto depth = returningPerform(
            std::array{endsOuter ? it.last : ParagraphId(), context.last}, it.last);
        if (!depth) edges.push_back({.to = it.to});
        if (depth == 1U) edges.push_back({Edge::Kind::Returns});
        break;
      }
      case Successor::Kind::Call:  // Its edges are those through what it enters.
        break;
      case Successor::Kind::CallAbsent:
        if (!callees_[site.instruction].isCertain) edges.push_back({.to = it.to});
        break;
      case Successor::Kind::Return:
        edges.push_back({Edge::Kind::Leaves});
    }
  }
  addEdgesThrough(site, edges);
}

std::vector<ContextId> FlowGraph::postorder(std::span<const ContextId> roots,
                                            bool throughCalls) const {
  std::unordered_set<uint32_t> seen;
  return postorderFrom(roots, [&](ContextId context, auto visit) {
    if (!seen.insert(context.index).second) return false;
    for (const ContextId callee : contexts_[context].callees) {
      if (throughCalls || contexts_[callee].last) visit(callee);
    }
    return true;
  });
}

Store<InstructionId, bool> FlowGraph::reachedFrom(std::span<const ContextId> roots) const {
  Store<InstructionId, bool> reached(program_.instructions.size());
  for (const ContextId context : postorder(roots, true)) {
    for (const InstructionId instruction : contexts_[context].order) reached[instruction] = true;
  }
  return reached;
}

Neighbours FlowGraph::merged(Stepping stepping) const {
  const InstructionId end =
      stepping == Stepping::Over ? InstructionId(program_.instructions.size()) : InstructionId();
  Neighbours next(program_.instructions.size() + (end ? 1 : 0));
  std::vector<Edge> edges;
  for (const ContextId context : postorder({&root_, 1}, true)) {
    for (const InstructionId id : contexts_[context].order) {
      const auto link = [&](InstructionId to) {
        const auto at = std::ranges::lower_bound(next[id], to);
        if (to && (at == next[id].end() || *at != to)) next[id].insert(at, to);
      };
      edgesOf({context, id}, edges);
      if (edges.empty()) link(end);
      for (const Edge& edge : edges) link(edge.to ? edge.to : end);
      if (stepping == Stepping::Over) continue;
      for (const ContextId callee : entered(id)) link(contexts_[callee].start);
    }
  }
  return next;
}

}  // namespace cobeq::analysis
