#include "flow/data_flow.hpp"

#include <algorithm>
#include <map>

#include "cobeq/front/program/request.hpp"
#include "flow/must_flow.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

class Analysis {
 public:
  explicit Analysis(Footprints& footprints)
      : graph_(footprints.graph()),
        program_(graph_.program()),
        footprints_(footprints),
        sets_(footprints.sets()),
        instructions_(program_.instructions.size()),
        nodes_(program_.instructions.size()),
        summaries_(graph_.contexts().size()),
        flow_(graph_, {.common = [this](Set a, Set b) { return sets_.intersect(a, b); },
                       .followedBy = [this](Set a, Set b) { return sets_.unite(a, b); },
                       .after =
                           [this](Set written, InstructionId instruction) {
                             return sets_.unite(written, of(instruction).surelyWrites);
                           }}) {}

  DataFlow run() {
    std::vector<ContextId> entries;
    for (const std::vector<ContextId>& ofUnit : graph_.entries()) {
      entries.insert(entries.end(), ofUnit.begin(), ofUnit.end());
    }
    for (const ContextId context : graph_.postorder(entries, true)) {
      const Context& entry = graph_.contexts()[context];
      if (entry.last || entry.order.empty() || (context == graph_.root() && entry.sites.empty()))
        continue;
      summaries_[context] = summarise(context);
    }
    const Footprint whole = summarise(graph_.root());
    DataFlow result{.exposed = whole.reads, .written = whole.writes};
    result.alwaysWritten = whenEnding(whole.writes);
    for (const InstructionId id : program_.instructions.ids()) {
      const Footprint footprint = of(id);
      Set& read = graph_.reached()[id] ? result.read : result.readElsewhere;
      read = sets_.unite(read, footprint.reads);
      result.writtenAnywhere = sets_.unite(result.writtenAnywhere, footprint.writes);
    }
    return result;
  }

 private:
  /// Of `written`: what each way out of the decision has surely written.
  Set whenEnding(Set written) {
    const program::ParagraphId last = graph_.contexts()[graph_.root()].last;
    flow_.solve(graph_.root(), [&](InstructionId id, Set before) {
      const Operation& operation = program_.instructions[id].operation;
      const auto* end = std::get_if<EndParagraph>(&operation);
      const auto* effect =
          id.index == 0 ? nullptr : effectAt(program_, InstructionId(id.index - 1));
      const bool abends = effect != nullptr && effect->request &&
                          requestOf(program_, effect->request).command->leaves == Leaves::Abend;
      if (std::holds_alternative<Return>(operation) ||
          (std::holds_alternative<Stop>(operation) && !abends) ||
          (end != nullptr && end->paragraph == last)) {
        written = sets_.intersect(written, before);
      }
    });
    return written;
  }

  /// What a whole run of the context does; its `reads` are the bytes that are live at its start.
  /// Each performed range has nodes of its own, and a PERFORM leads both into them and past them.
  Footprint summarise(ContextId root) {
    std::vector<ContextId> contexts = flow_.summarise(root);
    std::ranges::reverse(contexts);
    Footprint summary{.surelyWrites = flow_.whenLeaving(root)};
    LivenessGraph live;
    std::map<ContextId, uint32_t> starts;
    for (const ContextId context : contexts) {
      starts[context] = live.nodes.size();
      for (const InstructionId id : graph_.contexts()[context].order) {
        const Footprint footprint = of(id);
        live.nodes.push_back({footprint.reads, footprint.surelyWrites});
        summary.writes = sets_.unite(summary.writes, footprint.writes);
      }
    }
    std::vector<Edge> edges;
    for (auto [context, node] : starts) {
      const std::vector<InstructionId>& order = graph_.contexts()[context].order;
      for (const InstructionId id : order) nodes_[id] = node++;
      for (const InstructionId id : order) {
        graph_.edgesOf({context, id}, edges);
        for (const Edge& edge : edges) {
          if (edge.to) live.links.push_back({nodes_[id], nodes_[edge.to], flow_.along(edge, 0)});
        }
        for (const ContextId range : graph_.entered(id)) {
          if (graph_.contexts()[range].last) live.links.push_back({nodes_[id], starts.at(range)});
        }
      }
    }
    summary.reads = solveLiveness(live, sets_).front().before;
    return summary;
  }

  Footprint of(InstructionId instruction) {
    std::optional<Footprint>& known = instructions_[instruction];
    if (known) return *known;
    Footprint footprint = footprints_.of(instruction);
    if (const auto* call = std::get_if<Call>(&program_.instructions[instruction].operation)) {
      const Callees& callees = graph_.calleesOf(instruction);
      for (const Callee& callee : callees.possible)
        addCall(*call, callee, callees.isCertain, footprint);
    }
    return known.emplace(footprint);
  }

  /// A callee that is part of a recursion has no summary yet, and may do anything to its LINKAGE.
  Footprint summaryOf(const Callee& callee) {
    const std::optional<Footprint>& known = summaries_[graph_.entries()[callee.unit][callee.entry]];
    if (known) return *known;
    Set all = 0;
    for (const RegionId parameter : program_.units[callee.unit].entries[callee.entry].parameters) {
      if (parameter) all = sets_.with(all, footprints_.spanOf(parameter));
    }
    return {.reads = all, .writes = all};
  }

  void addCall(const Call& call, const Callee& callee, bool isCertain, Footprint& footprint) {
    const Footprint inner = summaryOf(callee);
    const auto add = [&](Set& to, Set more) { to = sets_.unite(to, more); };
    // EXTERNAL and GLOBAL records are the same bytes on both sides.
    add(footprint.reads, inner.reads);
    add(footprint.writes, inner.writes);

    for (const auto& [argument, parameter] : passedTo(program_, call, callee)) {
      const std::optional<ByteRange> range = footprints_.passedAt(argument);
      if (!range) continue;
      const Span from = footprints_.spanOf(parameter);
      const Span to = footprints_.spanOf(*range);
      add(footprint.reads, moved(sets_, inner.reads, from, to));
      if (argument.passing != Passing::Reference) continue;
      add(footprint.writes, moved(sets_, inner.writes, from, to));
      if (isCertain) add(footprint.surelyWrites, moved(sets_, inner.surelyWrites, from, to));
    }
  }

  const FlowGraph& graph_;
  const Program& program_;
  Footprints& footprints_;
  BitSets& sets_;
  Store<InstructionId, std::optional<Footprint>> instructions_;
  Store<InstructionId, uint32_t> nodes_;  ///< In the context that `summarise` is at.
  Store<ContextId, std::optional<Footprint>> summaries_;
  MustFlow flow_;
};

}  // namespace

DataFlow dataFlowOf(Footprints& footprints) { return Analysis(footprints).run(); }

}  // namespace cobeq::analysis
