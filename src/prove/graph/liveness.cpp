#include "graph/liveness.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/overloaded.hpp"

namespace cobeq::prove {
namespace {

using program::ExprKind;
using program::InstructionId;
using program::PlaceId;
using storage::Category;

/// Live is 0, so that RangeTrees::combine is the union.
constexpr uint32_t isLiveCode = 0;
constexpr uint32_t isDeadCode = 1;
constexpr uint64_t stepLimit = 12'000'000;

bool isSafe(const program::Program& program, program::ExprId id) {
  if (!id) return true;
  const program::Expr& expr = program.exprs[id];
  if (formOf(expr.kind) == Form::Function || expr.kind == ExprKind::Power) return false;
  if (expr.kind == ExprKind::Divide) {
    const program::Expr& divisor = program.exprs[expr.right];
    if (divisor.kind != ExprKind::Number || divisor.number.units.isZero()) return false;
  }
  return isSafe(program, expr.left) && isSafe(program, expr.right);
}

/// A Move, or a Compute that no value can make fail.
bool cannotFail(const program::Program& program, const program::Operation& operation) {
  if (const auto* move = std::get_if<program::Move>(&operation)) return isSafe(program, move->from);
  const auto* compute = std::get_if<program::Compute>(&operation);
  return compute != nullptr && !compute->guarded && isSafe(program, compute->value) &&
         std::ranges::none_of(compute->receivers, [](const program::Receiver& receiver) {
           return receiver.combine == program::Combine::Divide;
         });
}

/// If the run goes on. GnuCOBOL goes on after a zero divisor, and leaves the receivers as they
/// were.
bool alwaysStores(const program::Program& program, const program::Operation& operation) {
  const auto* compute = std::get_if<program::Compute>(&operation);
  if (compute == nullptr) return std::holds_alternative<program::Move>(operation);
  return program.dialect().isIbm() ? !compute->guarded : cannotFail(program, operation);
}

}  // namespace

Liveness::Liveness(const analysis::Decision& decision, const Layout& layout, const Graph& graph)
    : program_(*decision.program),
      layout_(layout),
      graph_(graph),
      budget_(stepLimit),
      trees_(2 * layout.size, budget_),
      atEnd_{isDeadCode},
      before_(graph.blocks.size()) {
  for (const analysis::Field& field : decision.interface.outputs) {
    const uint32_t begin = layout.homes[field.region].extent.begin + field.offset;
    atEnd_ = trees_.assign(atEnd_, begin, begin + field.size, isLiveCode);
  }
  addHiddenReads(graph.blocks[graph.starts.front()], program::Stop{}, atEnd_);

  // What the other entry points give their callers is no output of the decision.
  for (const Home& home : layout.homes) {
    if (home.isVisible && !decision.first && program_.mainUnit().entries.size() > 1)
      atEnd_ = trees_.assign(atEnd_, home.extent.begin, home.extent.end, isLiveCode);
  }
  for (const BlockId id : graph.blocks.ids()) {
    const Block& block = graph.blocks[id];
    before_[id].assign(block.last.index - block.first.index + 1, {isDeadCode});
  }
  do {
    spread();
  } while (addReadsOfNextCall());
}

Tree Liveness::unite(Tree a, Tree b) {
  return trees_.combine(a, b, [](uint32_t, uint32_t) { return isLiveCode; });
}

void Liveness::spread() {
  Store<BlockId, std::vector<BlockId>> predecessors(graph_.blocks.size());
  std::set<BlockId> pending;
  for (const BlockId id : graph_.blocks.ids()) {
    pending.insert(pending.end(), id);
    for (const BlockId next : graph_.blocks[id].next) {
      if (next) predecessors[next].push_back(id);
    }
  }
  while (!pending.empty()) {
    const BlockId id = pending.extract(std::prev(pending.end())).value();
    const Block& block = graph_.blocks[id];
    std::optional<Tree> after;
    for (const BlockId next : block.next) {
      const Tree one = next ? before_[next].front() : atEnd_;
      after = after ? unite(*after, one) : one;
    }
    Tree live = after.value_or(atEnd_);
    const Tree old = before_[id].front();
    for (size_t at = before_[id].size(); at-- > 0;) {
      before_[id][at] = live = before(block, InstructionId(block.first.index + at), live);
    }
    before_[id].front() = unite(old, live);
    if (before_[id].front() != old)
      pending.insert(predecessors[id].begin(), predecessors[id].end());
  }
}

/// Returns whether more is now live at the end.
bool Liveness::addReadsOfNextCall() {
  const Tree old = atEnd_;
  for (const BlockId start : graph_.starts) {
    for (const Home& home : layout_.homes) {
      if (!home.outlivesCall) continue;
      for (const Extent& part : partsOf(home.extent, {start, graph_.blocks[start].first}, true))
        atEnd_ = trees_.assign(atEnd_, part.begin, part.end, isLiveCode);
    }
  }
  return atEnd_ != old;
}

/// The whole record, if the place is not fixed.
std::optional<Extent> Liveness::extentOf(const Block& block, PlaceId id) const {
  const program::Place& place = program_.places[id];
  const auto record = prove::extentOf(graph_, layout_, program_, block.activation, place.region);
  if (!record || !place.isFixed()) return record;
  if (place.offset + place.size > record->size()) return std::nullopt;
  return Extent{record->begin + place.offset, record->begin + place.offset + place.size};
}

bool Liveness::isLive(Tree live, std::optional<Extent> extent) const {
  if (!extent) return true;
  bool found = false;
  trees_.visit(live, extent->begin, extent->end,
               [&](uint32_t, uint32_t, uint32_t code) { found = found || code == isLiveCode; });
  return found;
}

void Liveness::addRead(const Block& block, PlaceId place, Tree& live) {
  const Extent extent = extentOf(block, place).value_or(Extent{0, layout_.size});
  if (extent.size() == 0) return;
  live = trees_.assign(live, extent.begin, extent.end, isLiveCode);
}

void Liveness::addHiddenReads(const Block& block, const program::Operation& operation, Tree& live) {
  using namespace program;
  const auto add = [&](Extent it, bool isRead = true) {
    if (isRead) live = trees_.assign(live, it.begin, it.end, isLiveCode);
  };
  const Extent everything{0, layout_.size};
  const Extent raised{layout_.size, layout_.size + 1};
  const auto staysInCaller = [&](BlockId next) {
    return !next || graph_.blocks[next].activation == block.activation;
  };
  const auto addReadsOfEffect = [&](const Effect& effect) {
    const Party party = partyOf(effect.kind);
    add(everything, party != Party::Device && party != Party::File);
    if (!effect.file) return;
    const File& file = program_.files[effect.file];
    if (file.region) add(layout_.homes[file.region].extent);
    for (const PlaceId key : file.keys) addRead(block, key, live);
  };
  const auto addResults = [&] {
    for (const Unit& unit : program_.units) {
      if (unit.returnCode) addRead(block, unit.returnCode, live);
    }
    const Activation& activation = graph_.activations[block.activation];
    const auto result = program_.units[activation.unit].entries[activation.entry].returning;
    if (result) add(layout_.homes[result].extent);
  };
  // The label of HANDLE ABEND can be next, wherever control is.
  add(everything, graph_.abendLabels > 0);
  std::visit(
      Overloaded{
          [&](const Call&) { add(everything, std::ranges::any_of(block.next, staysInCaller)); },
          [&](const Unsupported&) { add(everything); },
          [&](const CheckOrder& it) {
            for (const OrderedKey& key : it.keys) addRead(block, key.place, live);
          },
          addReadsOfEffect,
          [&](const OneOf<Return, Stop> auto&) { addResults(); },
          [&](const Compute& it) { add(raised, it.keepsRaised); },
          [&](const Branch& it) {
            add(raised, program_.predicates[it.predicate].test == Test::Raised);
          },
          [](const OneOf<Move, Fill, String, Unstring, Inspect, Bind, Jump, Enter, Perform,
                         EndParagraph, Cancel> auto&) {},
      },
      operation);
}

void Liveness::removeWrites(const Block& block, const program::Operation& operation, Tree& live) {
  constexpr size_t largestFill = 4096;
  const auto* compute = std::get_if<program::Compute>(&operation);
  const auto* effect = std::get_if<program::Effect>(&operation);
  if ((compute != nullptr && compute->guarded) || (effect != nullptr && effect->file) ||
      std::holds_alternative<program::String>(operation) ||
      std::holds_alternative<program::Unstring>(operation) ||
      std::holds_alternative<program::Call>(operation)) {
    live = trees_.assign(live, layout_.size, layout_.size + 1, isDeadCode);
  }
  const auto* fill = std::get_if<program::Fill>(&operation);
  if (fill == nullptr || !program_.places[fill->to].isFixed()) return;
  const auto extent = extentOf(block, fill->to);
  if (!extent || extent->size() > largestFill) return;
  const uint32_t size = std::min<size_t>(extent->size(), fill->mask.size());
  for (uint32_t start = 0, end = 0; start < size; start = ++end) {
    while (end < size && fill->mask[end]) ++end;
    live = trees_.assign(live, extent->begin + start, extent->begin + end, isDeadCode);
  }
}

Tree Liveness::before(const Block& block, InstructionId id, Tree live) {
  budget_.spend(10);
  const program::Operation& operation = program_.instructions[id].operation;
  const program::Accesses accesses = program::accessesOf(program_, id);
  // What goes only to dead bytes is not needed, unless it can end the run.
  const auto isRisky = [&](PlaceId place) {
    return !program_.places[place].isFixed() ||
           program_.formatOf(place).category >= Category::Float;
  };
  const bool isIdle = cannotFail(program_, operation) && accesses.mayWrite.empty() &&
                      std::ranges::none_of(accesses.reads, isRisky) &&
                      std::ranges::none_of(accesses.writes, [&](PlaceId place) {
                        return isRisky(place) || isLive(live, extentOf(block, place));
                      });
  if (!isIdle && alwaysStores(program_, operation)) {
    for (const PlaceId place : accesses.writes) {
      const auto extent = extentOf(block, place);
      if (extent) live = trees_.assign(live, extent->begin, extent->end, isDeadCode);
    }
  }
  removeWrites(block, operation, live);
  for (const PlaceId place : accesses.reads) {
    if (!isIdle || program_.formatOf(place).usage == storage::Usage::Packed) {
      addRead(block, place, live);
    }
  }
  addHiddenReads(block, operation, live);
  return live;
}

Tree Liveness::at(Point point) const {
  if (!point.block) return atEnd_;
  return before_[point.block][point.instruction.index - graph_.blocks[point.block].first.index];
}

std::vector<Extent> Liveness::partsOf(Extent extent, Point point, bool live) const {
  std::vector<Extent> parts;
  trees_.visit(at(point), extent.begin, extent.end,
               [&](uint32_t begin, uint32_t end, uint32_t code) {
                 if ((code == isLiveCode) != live) return;
                 if (parts.empty() || parts.back().end != begin) parts.push_back({begin, begin});
                 parts.back().end = end;
               });
  return parts;
}

bool Liveness::isRaisedLive(Point point) const {
  return trees_.at(at(point), layout_.size) == isLiveCode;
}

}  // namespace cobeq::prove
