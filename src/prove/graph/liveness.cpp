#include "graph/liveness.hpp"

#include <algorithm>

#include "cobeq/base/overloaded.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::prove {
namespace {

using program::ExprKind;
using program::InstructionId;
using program::PlaceId;
using storage::Category;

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
  constexpr size_t largestFill = 4096;
  if (const auto* fill = std::get_if<program::Fill>(&operation))
    return fill->mask.size() <= largestFill;
  const auto* compute = std::get_if<program::Compute>(&operation);
  if (compute == nullptr) return std::holds_alternative<program::Move>(operation);
  return program.dialect().isIbm() ? !compute->guarded : cannotFail(program, operation);
}

/// All that a request names, but for what it only reports its status in.
std::vector<PlaceId> placesOfRequest(const program::Program& program, InstructionId id,
                                     const program::Request& request) {
  const program::Accesses accesses = program::accessesOf(program, id);
  std::vector<PlaceId> places = accesses.reads;
  places.insert(places.end(), accesses.blocks.begin(), accesses.blocks.end());
  for (const program::Parameter& it : request.parameters) {
    places.insert(places.end(), {it.place, it.lengthOut, it.indicator});
    for (const program::ExprId expr : {it.value, it.length}) {
      if (expr) places.push_back(program.exprs[expr].place);
    }
  }
  std::erase(places, PlaceId());
  return places;
}

}  // namespace

Liveness::Liveness(const analysis::Decision& decision, const Layout& layout, const Graph& graph,
                   Sight sight)
    : program_(*decision.program), layout_(layout), graph_(graph), sets_(layout.size + 1) {
  Budget budget(stepLimit);
  size_t charged = 0;
  const auto spend = [&](uint64_t steps) {
    budget.spend(steps + sets_.nodeCount() - charged);
    charged = sets_.nodeCount();
  };
  findSeenFromOutside(decision, sight);
  uint32_t end = 0;
  for (const Block& block : graph.blocks) {
    firstNodes_.add(end);
    end += block.last.index - block.first.index + 1;
  }
  analysis::LivenessGraph flow;
  for (const Block& block : graph.blocks) {
    for (InstructionId id = block.first; id <= block.last; id = after(id)) {
      const auto node = static_cast<uint32_t>(flow.nodes.size());
      flow.nodes.push_back(nodeOf(block, id));
      spend(0);
      if (id != block.last || block.next.empty()) {
        flow.links.push_back({node, id != block.last ? node + 1 : end});
        continue;
      }
      for (const BlockId next : block.next)
        flow.links.push_back({node, next ? firstNodes_[next] : end});
    }
  }
  flow.nodes.push_back(nodeOfEnd(decision));
  for (const BlockId start : graph.starts) flow.links.push_back({end, firstNodes_[start]});
  live_ = solveLiveness(flow, sets_, [&] { spend(10); });
}

/// The caller reads the outputs, and leaves to the next call only what outlives this one.
Liveness::Node Liveness::nodeOfEnd(const analysis::Decision& decision) {
  Node node;
  for (const analysis::Field& field : decision.interface.outputs) {
    const uint32_t begin = layout_.homes[field.region].extent.begin + field.offset;
    add(node.reads, {begin, begin + field.size});
  }
  addUnnamed(node, graph_.blocks[graph_.starts.front()], program::Stop{}, {});
  analysis::Set lasting = 0;
  for (const Home& home : layout_.homes) {
    if (home.outlivesCall) add(lasting, home.extent);
    // What the other entry points give their callers is no output of the decision.
    if (home.isVisible && !decision.first && program_.mainUnit().entries.size() > 1)
      add(node.reads, home.extent);
  }
  node.overwrites = sets_.subtract(sets_.of({0, layout_.size + 1}), lasting);
  return node;
}

std::optional<Extent> Liveness::extentOf(const Block& block,
                                         const analysis::ByteRange& range) const {
  const auto record = prove::extentOf(graph_, layout_, program_, block.activation, range.region);
  if (!record || range.offset + range.size > record->size()) return std::nullopt;
  return Extent{record->begin + range.offset, record->begin + range.offset + range.size};
}

void Liveness::add(analysis::Set& set, Extent extent) {
  set = sets_.with(set, {extent.begin, extent.end});
}

/// The whole record, if the place is not fixed.
void Liveness::addRead(analysis::Set& set, const Block& block, PlaceId id) {
  const program::Place& place = program_.places[id];
  const auto extent =
      place.isFixed() ? extentOf(block, {place.region, place.offset, place.size})
                      : prove::extentOf(graph_, layout_, program_, block.activation, place.region);
  add(set, extent.value_or(Extent{0, layout_.size}));
}

void Liveness::addRest(analysis::Set& set, const Block& block, PlaceId id) {
  const program::Place& place = program_.places[id];
  Extent extent = prove::extentOf(graph_, layout_, program_, block.activation, place.region)
                      .value_or(Extent{0, 0});
  if (extent.size() == 0) return add(set, {0, layout_.size});
  if (place.isFixed()) extent.begin += std::min(place.offset, extent.size());
  add(set, extent);
}

/// A request can end the run, and the caller then sees the outputs as they are.
void Liveness::findSeenFromOutside(const analysis::Decision& decision, Sight sight) {
  if (sight == Sight::Everything || layout_.usesPointers || decision.first) {
    return add(seenFromOutside_, {0, layout_.size});
  }
  seenFromOutside_ = nodeOfEnd(decision).reads;
  for (const Extent& extent : layout_.shared) add(seenFromOutside_, extent);
  for (const auto& [unit, extent] : layout_.ofCallees) add(seenFromOutside_, extent);
  for (const Home& home : layout_.homes) {
    if (home.isVisible) add(seenFromOutside_, home.extent);
  }
  if (!program_.requests) return;
  for (const program::Request& request : program_.requests->all) {
    if (request.command->name != "SQL OPEN") continue;
    const std::vector<PlaceId> places = placesOfRequest(program_, request.at, request);
    hostVariables_.insert(hostVariables_.end(), places.begin(), places.end());
  }
}

void Liveness::addSeenBy(Node& node, const Block& block, InstructionId id,
                         program::RequestId request) {
  node.reads = sets_.unite(node.reads, seenFromOutside_);
  if (!request) return add(node.reads, {0, layout_.size});
  const bool isSql = requestOf(program_, request).command->service == program::Service::Sql;
  for (const PlaceId place : placesOfRequest(program_, id, requestOf(program_, request))) {
    // A host variable has its own length.
    isSql ? addRead(node.reads, block, place) : addRest(node.reads, block, place);
  }
  if (!isSql) return;
  // A FETCH can look at the host variables of its cursor again.
  for (const PlaceId place : hostVariables_) addRead(node.reads, block, place);
}

/// What the operation reads and overwrites without naming it.
void Liveness::addUnnamed(Node& node, const Block& block, const program::Operation& operation,
                          InstructionId id) {
  using namespace program;
  const Extent raised{layout_.size, layout_.size + 1};
  // The label of HANDLE ABEND can be next, wherever control is.
  bool readsAll = graph_.abendLabels > 0;
  std::visit(Overloaded{
                 [&](const Call& it) {
                   const bool mayBeAbsent = std::ranges::any_of(block.next, [&](BlockId next) {
                     return !next || graph_.blocks[next].activation == block.activation;
                   });
                   if (mayBeAbsent) addSeenBy(node, block, id, it.request);
                   add(node.overwrites, raised);
                 },
                 [&](const Unsupported&) { readsAll = true; },
                 [&](const CheckOrder& it) {
                   for (const OrderedKey& key : it.keys) addRead(node.reads, block, key.place);
                 },
                 [&](const Effect& it) {
                   const Party party = partyOf(it.kind);
                   readsAll = readsAll || party == Party::Sorter;
                   if (party == Party::Service) addSeenBy(node, block, id, it.request);
                   if (!it.file) return;
                   const File& file = program_.files[it.file];
                   if (file.region) add(node.reads, layout_.homes[file.region].extent);
                   for (const PlaceId key : file.keys) addRead(node.reads, block, key);
                   add(node.overwrites, raised);
                 },
                 [&](const OneOf<Return, Stop> auto&) {
                   for (const Unit& unit : program_.units) {
                     if (unit.returnCode) addRead(node.reads, block, unit.returnCode);
                   }
                   const Activation& called = graph_.activations[block.activation];
                   const RegionId result =
                       program_.units[called.unit].entries[called.entry].returning;
                   if (result) add(node.reads, layout_.homes[result].extent);
                 },
                 [&](const Compute& it) {
                   if (it.keepsRaised) add(node.reads, raised);
                   if (it.guarded) add(node.overwrites, raised);
                 },
                 [&](const OneOf<String, Unstring> auto&) { add(node.overwrites, raised); },
                 [&](const Branch& it) {
                   if (program_.predicates[it.predicate].test == Test::Raised)
                     add(node.reads, raised);
                 },
                 [](const OneOf<Move, Fill, Inspect, Bind, Jump, Enter, Perform, EndParagraph,
                                Cancel> auto&) {},
             },
             operation);
  if (readsAll) add(node.reads, {0, layout_.size});
}

Liveness::Node Liveness::nodeOf(const Block& block, InstructionId id) {
  const program::Operation& operation = program_.instructions[id].operation;
  const program::Accesses accesses = program::accessesOf(program_, id);
  // What goes only to dead bytes is not needed, unless it can end the run.
  const auto isRisky = [&](PlaceId place) {
    return !program_.places[place].isFixed() ||
           program_.formatOf(place).category >= Category::Float;
  };
  bool onlyStores = cannotFail(program_, operation) && accesses.mayWrite.empty() &&
                    std::ranges::none_of(accesses.reads, isRisky) &&
                    std::ranges::none_of(accesses.writes, isRisky);
  Node node;
  if (alwaysStores(program_, operation)) {
    for (const analysis::ByteRange& range :
         analysis::overwrittenBy(program_, operation, accesses)) {
      const auto extent = extentOf(block, range);
      if (extent) add(node.overwrites, *extent);
      onlyStores = onlyStores && extent;
    }
  }
  for (const PlaceId place : accesses.reads) {
    const bool isSource = onlyStores && program_.formatOf(place).usage != storage::Usage::Packed;
    addRead(isSource ? node.sources : node.reads, block, place);
  }
  addUnnamed(node, block, operation, id);
  return node;
}

analysis::Set Liveness::at(Point point) const {
  if (!point.block) return live_.back().before;
  const uint32_t position = point.instruction.index - graph_.blocks[point.block].first.index;
  return live_[firstNodes_[point.block] + position].before;
}

std::vector<Extent> Liveness::partsOf(Extent extent, Point point, bool live) const {
  std::vector<Extent> parts;
  for (const analysis::Span run : sets_.runs(at(point), {extent.begin, extent.end}, live))
    parts.push_back({static_cast<uint32_t>(run.from), static_cast<uint32_t>(run.to)});
  return parts;
}

}  // namespace cobeq::prove
