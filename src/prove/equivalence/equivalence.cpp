#include "equivalence/equivalence.hpp"

#include <algorithm>

#include "unreachable/slice.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;

constexpr size_t mostArrivals = 64;

bool closesNumericTest(const program::Program& program, const Findings& usual,
                       const Findings& valid) {
  const auto canFail = [](const std::vector<Evaluation>& evaluations) {
    return std::ranges::any_of(
        evaluations, [](const Evaluation& it) { return it.isPossible[indexOf(Side::False)]; });
  };
  for (const program::PredicateId id : program.predicates.ids()) {
    if (program.predicates[id].test == program::Test::Numeric && canFail(usual.evaluations[id]) &&
        !canFail(valid.evaluations[id])) {
      return true;
    }
  }
  return false;
}

}  // namespace

/// One way of comparing, for all arrivals at the site.
class Equivalence::Comparison {
 public:
  /// If the site can be reached again, dead bytes that one visit leaves different must not matter
  /// to the next. Either the edited code starts without them, or none may differ.
  enum class Mode : uint8_t { Once, WithoutDeadBytes, AllBytes };

  Comparison(const Equivalence& owner, const Edited& edit, uint32_t effort, Mode mode)
      : owner_(owner),
        edit_(edit),
        effort_(effort),
        mode_(mode),
        model_(*owner.findings_, uint64_t{100'000} + uint64_t{400'000} * effort),
        scope_(owner.program_, owner.layout_, owner.graph_, owner.codes_, Premises(), model_) {}

  bool hasParted = false;  ///< The edit makes some difference at the site itself.
  bool hasDeadChange = false;

  bool holdsFor(Point site, const State& state) {
    State edited = state;
    if (!owner_.liveness_.isRaisedLive(site)) edited.raised = {};
    if (mode_ == Mode::WithoutDeadBytes) {
      const Memory::Havoc havoc = scope_.memory.havoc();
      for (const Extent& dead : owner_.liveness_.partsOf({0, owner_.layout_.size}, site, false)) {
        scope_.memory.apply(edited.memory, havoc, dead);
      }
    }
    Walk original(scope_, owner_.blocks_, nullptr);
    Walk mutant(scope_, owner_.blocks_, &edit_);
    if (std::holds_alternative<program::Branch>(original.operationAt(site.instruction)) &&
        std::holds_alternative<program::Branch>(mutant.operationAt(site.instruction))) {
      return holdsForBranch(site, state, edited);
    }
    hasParted = true;
    original.add(site, state);
    mutant.add(site, edited);
    return original.step() && mutant.step() && meet(original, mutant, {state.path, state.facts});
  }

 private:
  /// Looks only at the runs that the edit sends another way, of which much more is known.
  bool holdsForBranch(Point site, const State& state, const State& edited) {
    Walk original(scope_, owner_.blocks_, nullptr);
    Walk mutant(scope_, owner_.blocks_, &edit_);
    const auto& branch = std::get<program::Branch>(original.operationAt(site.instruction));
    const auto& other = std::get<program::Branch>(mutant.operationAt(site.instruction));
    const Evaluation first = original.evaluateAt(site, state);
    const bool mayHalt = scope_.mayHalt;
    const bool isSameTest = &edit_.program == &owner_.program_;
    Evaluation second = first;
    if (!isSameTest)
      second = mutant.evaluateAt(site, {edited.memory, first.visit.facts, state.path});
    if (other.predicate != branch.predicate || (!isSameTest && (mayHalt || scope_.mayHalt))) {
      return false;
    }
    for (const int pair : {0, 1, 2, 3}) {
      const bool one = pair / 2 == 0;
      const bool two = pair % 2 == 0;
      const InstructionId target = one ? branch.whenTrue : branch.whenFalse;
      const InstructionId otherTarget = two ? other.whenTrue : other.whenFalse;
      if (target == otherTarget) continue;
      const std::optional<Visit> parted = visitWith(first, one, second, two);
      if (!parted) continue;
      hasParted = true;
      Walk a = original;
      Walk b = mutant;
      const auto from = a.pointOf(site, target);
      const auto otherFrom = b.pointOf(site, otherTarget);
      if (!from || !otherFrom) return false;
      a.add(*from, {state.memory, parted->facts, parted->path, state.raised});
      b.add(*otherFrom, {edited.memory, parted->facts, parted->path, edited.raised});
      if (!meet(a, b, *parted)) return false;
    }
    return true;
  }

  std::optional<Visit> visitWith(Evaluation first, bool one, Evaluation second, bool two) {
    first.visit.facts = second.visit.facts;
    std::optional<Tree> facts = factsAfter(scope_, first, one);
    if (!facts) return std::nullopt;
    second.visit.facts = *facts;
    facts = factsAfter(scope_, second, two);
    if (!facts) return std::nullopt;
    const NodeId both = scope_.nodes.both(first.sides[indexOf(one ? Side::True : Side::False)],
                                          second.sides[indexOf(two ? Side::True : Side::False)]);
    return Visit{scope_.paths.alternative(first.visit.path, both), *facts};
  }

  /// A difference at one meeting may be gone at a later one.
  bool meet(Walk& a, Walk& b, const Visit& start) {
    const uint32_t mostSteps = effort_ == 0 ? 80 : 500 * effort_;
    const uint32_t stepsAfterMeeting = 300 * effort_;
    uint32_t questions = 2 * effort_;
    std::optional<uint32_t> metAt;
    std::pair<Tree, Tree> compared;
    NodeId asked;
    for (uint32_t steps = 0;
         steps < mostSteps && steps <= metAt.value_or(steps) + stepsAfterMeeting; ++steps) {
      if (a.isAtOnePoint() && b.isAtOnePoint() && a.next() == b.next()) {
        const State one = a.state();
        const State other = b.state();
        const NodeId same = areSame(one, other, a.next());
        if (scope_.nodes[same].values.is(1)) return true;
        const bool isOpen = !scope_.nodes[same].values.is(0) && same != asked;
        if (isOpen && questions > 0 && compared != std::pair(one.memory, other.memory)) {
          --questions;
          if (isImpossible({start, scope_.nodes.negation(same)})) return true;
          asked = same;
          compared = {one.memory, other.memory};
        }
        if (!metAt) metAt = steps;
      }
      Walk& behind = b.next() < a.next() ? b : a;
      if (!behind.next().block || !behind.step()) break;
    }
    // Perhaps no run gets here with the edit making a difference.
    return effort_ > 0 && !asked && isImpossible({start});
  }

  NodeId areSame(const State& a, const State& b, Point point) {
    Nodes& nodes = scope_.nodes;
    NodeId all = nodes.constant(1);
    if (owner_.liveness_.isRaisedLive(point)) {
      if (!a.raised || !b.raised) return nodes.constant(0);
      all = nodes.make(Operator::Equal, a.raised, b.raised);
    }
    hasDeadChange = false;
    for (const Extent& changed : scope_.memory.changes(a.memory, b.memory, {})) {
      const std::vector<Extent> parts = mode_ == Mode::AllBytes
                                            ? std::vector{changed}
                                            : owner_.liveness_.partsOf(changed, point, true);
      hasDeadChange = hasDeadChange || parts.size() != 1 || parts.front().size() != changed.size();
      for (const Extent& part : parts) {
        all =
            nodes.both(all, scope_.memory.areSame({a.memory, a.facts}, {b.memory, b.facts}, part));
        if (nodes[all].values.is(0)) return all;
      }
    }
    return all;
  }

  bool isImpossible(const Claim& claim) const {
    const Question question{.claims = std::span(&claim, 1), .effort = effort_, .isBrief = true};
    return refute(model_, owner_.program_.dialect().codePage, question).has_value();
  }

  const Equivalence& owner_;
  const Edited& edit_;
  uint32_t effort_;
  Mode mode_;
  Model model_;
  Scope scope_;
};

Equivalence::Equivalence(const analysis::Decision& decision, const Layout& layout,
                         const Graph& graph, const Codes& codes, const Findings& usual)
    : program_(*decision.program),
      layout_(layout),
      graph_(graph),
      codes_(codes),
      liveness_(decision, layout, graph, Sight::WhatItIsGiven),
      findings_(
          interpret(decision, layout, graph, codes, {.validInputs = true, .keepsArrivals = true})),
      isInLoop_(graph.blocks.size()),
      user_(program_.exprs.size()),
      isShared_(program_.exprs.size()),
      usersOfPlace_(program_.places.size()) {
  // A program that tests a copy of an input for NUMERIC is meant to get invalid digits.
  if (!findings_ || closesNumericTest(program_, usual, *findings_)) {
    findings_ = interpret(decision, layout, graph, codes, {.keepsArrivals = true});
  }
  if (!findings_) throw GaveUp{};
  uint32_t loopEnd = 0;
  for (const BlockId id : graph.blocks.ids()) {
    const Block& block = graph.blocks[id];
    blocks_.emplace(std::pair(block.context, block.first), id);
    loopEnd = std::max(loopEnd, block.loopEnd);
    isInLoop_[id] = id.index < loopEnd;
  }
  for (const InstructionId id : program_.instructions.ids()) {
    const program::Operation& operation = program_.instructions[id].operation;
    if (const auto* move = std::get_if<program::Move>(&operation)) noteUse(id, move->from);
    if (const auto* compute = std::get_if<program::Compute>(&operation))
      noteUse(id, compute->value);
    if (const auto* branch = std::get_if<program::Branch>(&operation)) {
      noteUse(id, program_.predicates[branch->predicate].left);
      noteUse(id, program_.predicates[branch->predicate].right);
    }
    const program::Accesses accesses = program::accessesOf(program_, id);
    for (const auto* places : {&accesses.reads, &accesses.writes, &accesses.mayWrite}) {
      for (const program::PlaceId place : *places) noteUse(id, place);
    }
  }
}

void Equivalence::noteUse(InstructionId instruction, program::ExprId id) {
  if (!id) return;
  isShared_[id] = isShared_[id] || (user_[id] && user_[id] != instruction);
  user_[id] = instruction;
  const program::Expr& expr = program_.exprs[id];
  noteUse(instruction, expr.left);
  noteUse(instruction, expr.right);
  for (const program::ExprId argument : expr.arguments) noteUse(instruction, argument);
}

void Equivalence::noteUse(InstructionId instruction, program::PlaceId id) {
  usersOfPlace_[id].push_back(instruction);
  const program::Place& place = program_.places[id];
  for (const program::Subscript& subscript : place.subscripts)
    noteUse(instruction, subscript.value);
  noteUse(instruction, place.sliceStart);
  noteUse(instruction, place.sliceLength);
}

bool Equivalence::isConfinedTo(InstructionId site, const analysis::Edit& edit) const {
  return edit.places.empty() && !edit.spareFormat && edit.patches.empty() && !edit.modernAt &&
         (edit.operations.empty() ||
          (edit.operations.size() == 1 && edit.operations.front().first == site)) &&
         std::ranges::all_of(edit.exprs,
                             [&](const auto& it) {
                               return it.first.index < user_.size() && user_[it.first] == site &&
                                      !isShared_[it.first];
                             }) &&
         std::ranges::all_of(edit.predicates, [&](const auto& it) {
           return program_.predicates[it.first].branch == site;
         });
}

/// The instruction only stores there, cannot tell whether the value fits, and nothing needs it.
bool Equivalence::isDeadStore(InstructionId id, program::PlaceId place) const {
  const program::Operation& operation = program_.instructions[id].operation;
  const auto* compute = std::get_if<program::Compute>(&operation);
  const bool onlyStores = compute != nullptr ? !compute->guarded && !compute->remainder
                                             : std::holds_alternative<program::Move>(operation);
  const program::Place& item = program_.places[place];
  if (!onlyStores || !item.isFixed() ||
      program_.regions[item.region].section != program::Section::Working ||
      std::ranges::count(program::accessesOf(program_, id).reads, place) != 0) {
    return false;
  }
  const uint32_t begin = layout_.homes[item.region].extent.begin + item.offset;
  const auto isDeadAt = [&](Point point) {
    return liveness_.partsOf({begin, begin + item.size}, point, true).empty();
  };
  return std::ranges::all_of(findings_->arrivals[id], [&](const Arrival& arrival) {
    const Block& block = graph_.blocks[arrival.block];
    if (id != block.last) return isDeadAt({arrival.block, after(id)});
    const BlockId next = block.next.empty() ? BlockId() : block.next.front();
    return isDeadAt(next ? Point{next, graph_.blocks[next].first} : Point());
  });
}

/// It moves an item that nothing reads to spare storage, with another number of whole digits.
bool Equivalence::resizesDeadItem(const analysis::Edit& edit) const {
  const program::RegionId spare = analysis::spareRegion(program_);
  return edit.spareFormat && edit.operations.empty() && edit.exprs.empty() &&
         edit.predicates.empty() && !edit.modernAt &&
         std::ranges::all_of(edit.patches, [&](const auto& it) { return it.region == spare; }) &&
         std::ranges::all_of(edit.places, [&](const auto& it) {
           return it.second.region == spare &&
                  edit.spareFormat->scale == program_.formatOf(it.first).scale &&
                  std::ranges::all_of(usersOfPlace_[it.first],
                                      [&](InstructionId id) { return isDeadStore(id, it.first); });
         });
}

std::optional<Harmless> Equivalence::prove(InstructionId site, const analysis::Edit& edit,
                                           uint32_t effort) const {
  const std::vector<Arrival>& arrivals = findings_->arrivals[site];
  if (resizesDeadItem(edit)) return Harmless::DeadChange;
  if (!isConfinedTo(site, edit) || arrivals.size() > mostArrivals) return std::nullopt;
  if (arrivals.empty()) return Harmless::NeverRuns;
  const auto compareIn = [&](const program::Program& program) {
    const program::Operation& operation = edit.operations.empty()
                                              ? program.instructions[site].operation
                                              : edit.operations.front().second;
    return compare({site, program, operation, readingsOf(program, site, operation)}, effort);
  };
  if (edit.exprs.empty() && edit.predicates.empty()) return compareIn(program_);
  std::unique_ptr<program::Program> copy = borrowCopy();
  std::optional<Harmless> result;
  {
    analysis::Edit own = edit;
    const analysis::AppliedEdit applied(*copy, own);
    result = compareIn(*copy);
  }
  const std::lock_guard lock(mutex_);
  copies_.push_back(std::move(copy));
  return result;
}

std::unique_ptr<program::Program> Equivalence::borrowCopy() const {
  const std::lock_guard lock(mutex_);
  if (copies_.empty()) return std::make_unique<program::Program>(analysis::editableCopy(program_));
  std::unique_ptr<program::Program> copy = std::move(copies_.back());
  copies_.pop_back();
  return copy;
}

std::optional<Harmless> Equivalence::compare(const Edited& edit, uint32_t effort) const {
  using Mode = Comparison::Mode;
  const InstructionId site = edit.site;
  const std::vector<Arrival>& arrivals = findings_->arrivals[site];
  const bool isOnce =
      !layout_.isCalledAgain && arrivals.size() == 1 && !isInLoop_[arrivals.front().block];
  for (const Mode mode : {Mode::Once, Mode::AllBytes, Mode::WithoutDeadBytes}) {
    if ((mode == Mode::Once) != isOnce) continue;
    try {
      Comparison comparison(*this, edit, std::min(effort, 100U), mode);
      if (!std::ranges::all_of(arrivals, [&](const Arrival& arrival) {
            return comparison.holdsFor({arrival.block, site}, arrival.state);
          })) {
        continue;
      }
      if (!comparison.hasParted) return Harmless::SameWay;
      return comparison.hasDeadChange ? Harmless::DeadChange : Harmless::SameValues;
    } catch (const GaveUp&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace cobeq::prove
