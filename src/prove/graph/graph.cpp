#include "graph/graph.hpp"

#include <algorithm>
#include <map>

#include "cobeq/front/program/request.hpp"

namespace cobeq::prove {
namespace {

using analysis::Successor;
using program::InstructionId;
using program::ParagraphId;
using ContextId = Id<struct ContextTag>;

constexpr uint64_t unfoldedInstructions = 400'000;

struct Frame {
  InstructionId perform;  ///< None for the range that is the decision.
  ParagraphId last;
};

struct Context {
  ActivationId activation;
  ContextId caller;
  std::vector<Frame> frames;
};

/// Where the tests of the diversion behind a CICS command lead for that number.
InstructionId labelOf(const program::Program& program, InstructionId at, uint32_t diversion) {
  const program::RegionId region =
      program.places[std::get<program::Effect>(program.instructions[at].operation).diversion]
          .region;
  for (at = after(at);;) {
    const program::Operation& operation = program.instructions[at].operation;
    if (const auto* jump = std::get_if<program::Jump>(&operation)) return jump->target;
    const auto* branch = std::get_if<program::Branch>(&operation);
    if (branch == nullptr) throw GaveUp{};
    const program::Predicate& test = program.predicates[branch->predicate];
    const program::PlaceId place = test.left ? program.exprs[test.left].place : program::PlaceId();
    if (!place || program.places[place].region != region) throw GaveUp{};
    if (test.test == program::Test::NotEqual) {
      at = branch->whenTrue;
    } else if (program.exprs[test.right].number.units == diversion) {
      return branch->whenTrue;
    } else {
      at = branch->whenFalse;
    }
  }
}

/// Throws GaveUp if a callee has one.
std::vector<InstructionId> abendLabelsOf(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  std::vector<InstructionId> labels;
  for (const InstructionId id : program.instructions.ids()) {
    const auto* effect = std::get_if<program::Effect>(&program.instructions[id].operation);
    if (effect == nullptr || !effect->request || !decision.connected[id]) continue;
    const program::Request& request = requestOf(program, effect->request);
    if (request.command->name != "CICS HANDLE ABEND") continue;
    for (const program::Handler& handler : request.handlers) {
      if (handler.diversion == 0) continue;
      if (!program.mainUnit().instructions.contains(id)) throw GaveUp{};
      const InstructionId label = labelOf(program, id, handler.diversion);
      if (std::ranges::count(labels, label) == 0) labels.push_back(label);
    }
  }
  return labels;
}

class Builder {
 public:
  Builder(const analysis::Decision& decision, const Layout& layout, bool isLocal)
      : decision_(decision),
        program_(*decision.program),
        layout_(layout),
        budget_(isLocal ? UINT64_MAX : unfoldedInstructions),
        isTarget_(program_.instructions.size()),
        isStart_(program_.instructions.size()),
        isAbandoned_(program_.paragraphs.size()),
        isPassed_(program_.paragraphs.size()) {
    graph_.isLocal = isLocal;
    if (!isLocal) abendLabels_ = abendLabelsOf(decision);
    graph_.abendLabels = abendLabels_.size();
    findTargets();
  }

  Graph build() {
    const program::UnitId unit =
        decision_.first ? program_.paragraphs[decision_.first].unit : program::UnitId(0);
    Context start{graph_.activations.add({.unit = unit})};
    if (decision_.last) start.frames.push_back({{}, decision_.last});
    const ContextId context = contextOf(start);
    graph_.starts.push_back(blockAt(context, decision_.start));
    if (graph_.isLocal) addLocalStarts(context);
    // A whole program can also be called at its other entry points.
    for (const program::Entry& entry : program_.mainUnit().entries) {
      if (graph_.isLocal || decision_.first || entry.start == decision_.start) continue;
      graph_.starts.push_back(blockAt(context, entry.start));
    }
    addAbendLabels(context, graph_.starts);
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) fill(BlockId(at));
    for (const ParagraphId id : program_.paragraphs.ids()) {
      if (isAbandoned_[id] && isPassed_[id]) throw GaveUp{};
    }
    Budget ordering(30 * graph_.blocks.size() + 100'000);
    order(graph_, ordering);
    return std::move(graph_);
  }

 private:
  void findTargets() {
    const auto mark = [&](InstructionId id) {
      if (id.index < isTarget_.size()) isTarget_[id] = true;
    };
    for (const program::Paragraph& paragraph : program_.paragraphs) mark(paragraph.start);
    for (const program::Unit& unit : program_.units) {
      for (const program::Entry& entry : unit.entries) mark(entry.start);
    }
    for (const InstructionId id : program_.instructions.ids()) {
      successors_.add(analysis::successorsOf(program_, id));
      if (readsNext(program_, id)) mark(id);
      for (const Successor& it : successors_[id]) {
        if (it.kind != Successor::Kind::Next) mark(it.to);
      }
    }
  }

  void addLocalStarts(ContextId context) {
    isStart_[decision_.start] = true;
    const auto add = [&](InstructionId start) {
      if (!start || !decision_.connected[start] || isStart_[start]) return;
      graph_.starts.push_back(blockAt(context, start));
      isStart_[start] = true;
    };
    for (const program::Paragraph& paragraph : program_.paragraphs) add(paragraph.start);
    for (const program::Unit& unit : program_.units) {
      for (const program::Entry& entry : unit.entries) add(entry.start);
    }
  }

  ContextId contextOf(const Context& context) {
    budget_.spend(context.frames.size() / 8);
    std::vector<uint32_t> key{context.activation.index};
    for (const Frame& frame : context.frames) key.push_back(frame.perform.index);
    ContextId& id = contextIds_[key];
    if (!id) id = contexts_.add(context);
    return id;
  }

  /// An edge to a start is left out, as nothing is known there anyway.
  BlockId blockAt(ContextId context, InstructionId first) {
    if (first.index >= program_.instructions.size() || isStart_[first]) return {};
    BlockId& id = blockIds_[uint64_t{context.index} << 32 | first.index];
    if (!id) {
      id = graph_.blocks.add(
          {.activation = contexts_[context].activation, .first = first, .context = context.index});
    }
    return id;
  }

  void fill(BlockId id) {
    InstructionId last = graph_.blocks[id].first;
    while (successors_[last].size() == 1 && successors_[last][0].kind == Successor::Kind::Next &&
           after(last).index < program_.instructions.size() && !isTarget_[after(last)]) {
      last = after(last);
    }
    budget_.spend(last.index - graph_.blocks[id].first.index + 1);
    std::vector<BlockId> next = blocksAfter(ContextId(graph_.blocks[id].context), last);
    graph_.blocks[id].last = last;
    graph_.blocks[id].next = std::move(next);
  }

  std::vector<BlockId> blocksAfter(ContextId context, InstructionId at) {
    using enum Successor::Kind;
    std::vector<BlockId> blocks;
    for (const Successor& it : successors_[at]) {
      if (graph_.isLocal && (it.kind == Perform || it.kind == EndParagraph || it.kind == Call))
        return {blockAt(context, after(at))};
      switch (it.kind) {
        case Next:
        case Jump:
        case CallAbsent:
          blocks.push_back(blockAt(context, it.to));
          break;
        case Call:
          blocks.push_back(enter(context, at, *it.callee));
          break;
        case Perform:
          return perform(context, at, it);
        case EndParagraph:
          return {endParagraph(context, it)};
        case Return:
          const Context& ended = contexts_[context];
          if (!ended.caller) break;
          return {blockAt(ended.caller, after(graph_.activations[ended.activation].call))};
      }
    }
    return blocks;
  }

  /// Leaves out a PERFORM that GO TO has left. That is exact as long as control never comes to its
  /// exit without a later PERFORM to return from, which `build` checks.
  void abandon(std::vector<Frame>& frames, size_t at) {
    const ParagraphId last = frames[at].last;
    if (std::ranges::find(frames, last, &Frame::last) != frames.begin() + at) throw GaveUp{};
    isAbandoned_[last] = true;
    frames.erase(frames.begin() + at);
  }

  void addAbendLabels(ContextId context, std::vector<BlockId>& blocks) {
    if (graph_.activations[contexts_[context].activation].caller) return;
    for (const InstructionId label : abendLabels_) blocks.push_back(blockAt(context, label));
  }

  std::vector<BlockId> perform(ContextId from, InstructionId at, const Successor& range) {
    Context context = contexts_[from];
    const auto earlier = std::ranges::find(context.frames, at, &Frame::perform);
    if (earlier != context.frames.end()) abandon(context.frames, earlier - context.frames.begin());
    context.frames.push_back({at, range.last});
    const ContextId inner = contextOf(context);
    std::vector blocks{blockAt(inner, range.to)};
    addAbendLabels(inner, blocks);
    return blocks;
  }

  BlockId endParagraph(ContextId from, const Successor& end) {
    Context context = contexts_[from];
    const auto depth = analysis::returningPerform(context.frames, end.last, &Frame::last);
    if (!depth) {
      isPassed_[end.last] = true;
      return blockAt(from, end.to);
    }
    const InstructionId perform = context.frames[*depth].perform;
    if (!perform) return {};
    // IBM's compiler leaves the exits of the PERFORMs inside it armed.
    for (size_t inner = *depth + 1; inner < context.frames.size(); ++inner) {
      if (program_.dialect().isIbm()) isAbandoned_[context.frames[inner].last] = true;
    }
    context.frames.resize(*depth);
    return blockAt(contextOf(context), after(perform));
  }

  std::optional<Extent> bind(ActivationId caller, const program::Argument& argument,
                             program::RegionId parameter) const {
    if (argument.passing == program::Passing::Omitted) return std::nullopt;
    const program::Expr& expr = program_.exprs[argument.value];
    if (argument.passing != program::Passing::Reference || expr.kind != program::ExprKind::Read) {
      return layout_.homes[parameter].extent;
    }
    const program::Place& place = program_.places[expr.place];
    const auto record = extentOf(graph_, layout_, program_, caller, place.region);
    if (!record || !place.isFixed() || place.offset >= record->size()) return std::nullopt;
    return Extent{record->begin + place.offset, record->end};
  }

  BlockId enter(ContextId from, InstructionId at, const program::Callee& callee) {
    const auto& operation = std::get<program::Call>(program_.instructions[at].operation);
    const ActivationId caller = contexts_[from].activation;
    for (ActivationId id = caller; id; id = graph_.activations[id].caller) {
      if (graph_.activations[id].unit == callee.unit) throw GaveUp{};
    }
    const program::Entry& entry = program_.units[callee.unit].entries[callee.entry];
    Activation activation{caller, at, callee.unit, callee.entry};
    for (const auto& [argument, parameter] : analysis::passedTo(program_, operation, callee))
      activation.bindings.push_back({parameter, bind(caller, argument, parameter)});
    if (entry.returning) {
      activation.bindings.push_back({entry.returning, layout_.homes[entry.returning].extent});
    }
    return blockAt(contextOf({graph_.activations.add(std::move(activation)), from}), entry.start);
  }

  const analysis::Decision& decision_;
  const program::Program& program_;
  const Layout& layout_;
  Budget budget_;
  Graph graph_;
  std::vector<InstructionId> abendLabels_;
  Store<InstructionId, std::vector<Successor>> successors_;
  Store<InstructionId, bool> isTarget_;
  Store<InstructionId, bool> isStart_;
  Store<ParagraphId, bool> isAbandoned_;
  Store<ParagraphId, bool> isPassed_;
  Store<ContextId, Context> contexts_;

  std::map<std::vector<uint32_t>, ContextId> contextIds_;
  std::unordered_map<uint64_t, BlockId> blockIds_;
};

}  // namespace

bool readsNext(const program::Program& program, InstructionId id) {
  const auto* effect = std::get_if<program::Effect>(&program.instructions[id].operation);
  return effect != nullptr && effect->request &&
         (effect->kind == program::EffectKind::Read ||
          requestOf(program, effect->request).command->iterates);
}

Graph unfold(const analysis::Decision& decision, const Layout& layout) {
  if (layout.hasUnknownCode) throw GaveUp{};
  return Builder(decision, layout, false).build();
}

Graph localGraph(const analysis::Decision& decision, const Layout& layout) {
  return Builder(decision, layout, true).build();
}

std::optional<Extent> extentOf(const Graph& graph, const Layout& layout,
                               const program::Program& program, ActivationId activation,
                               program::RegionId region) {
  const Home& home = layout.homes[region];
  if (program.regions[region].section != program::Section::Linkage) return home.extent;
  if (home.isRebound) return std::nullopt;
  for (; activation; activation = graph.activations[activation].caller) {
    const Activation& it = graph.activations[activation];
    // A record that is named twice in USING is the later argument.
    const auto found =
        std::ranges::find(it.bindings.rbegin(), it.bindings.rend(), region, &Binding::region);
    if (found != it.bindings.rend()) return found->extent;
    if (!it.caller && home.isVisible && program.regions[region].unit == it.unit &&
        !program.units[it.unit].recursive) {
      return home.extent;
    }
  }
  return std::nullopt;
}

}  // namespace cobeq::prove
