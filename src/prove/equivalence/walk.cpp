#include "equivalence/walk.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;

template <class... Kinds>
bool isOneOf(const program::Operation& operation) {
  return (std::holds_alternative<Kinds>(operation) || ...);
}

}  // namespace

State Walk::state() {
  std::vector<State>& states = waiting_.begin()->second;
  if (states.size() > 1) states = {mergeAll(scope_, states)};
  return states.front();
}

const program::Operation& Walk::operationAt(InstructionId id) const {
  return isEdited(id) ? edit_->operation : scope_.program.instructions[id].operation;
}

void Walk::enter(Point point, const State& state) {
  scope_.state = state;
  scope_.at = point.instruction;
  scope_.activation = scope_.graph.blocks[point.block].activation;
  scope_.mayHalt = false;
}

Evaluation Walk::evaluateAt(Point point, const State& state) {
  enter(point, state);
  const InstructionId id = point.instruction;
  const program::Operation& branch = operationAt(id);
  const program::Program& program = isEdited(id) ? edit_->program : scope_.program;
  return evaluate(scope_, branch,
                  program.predicates[std::get<program::Branch>(branch).predicate].test,
                  isEdited(id) ? edit_->codes : scope_.codes.of(id));
}

/// Without a GO TO, control can get to jumps that no block has.
std::optional<Point> Walk::pointOf(Point from, InstructionId target) const {
  constexpr int mostJumps = 20;
  const Block& block = scope_.graph.blocks[from.block];
  if (target == after(from.instruction) && target <= block.last) return Point{from.block, target};
  for (int jumps = 0; jumps < mostJumps && target.index < scope_.program.instructions.size();
       ++jumps) {
    const auto found = blocks_.find({block.context, target});
    if (found != blocks_.end()) return Point{found->second, target};
    const auto* jump = std::get_if<program::Jump>(&operationAt(target));
    if (jump == nullptr) break;
    target = jump->target;
  }
  return std::nullopt;
}

bool Walk::goTo(Point from, InstructionId target, const State& state) {
  const std::optional<Point> to = pointOf(from, target);
  if (to) add(*to, state);
  return to.has_value();
}

bool Walk::step() {
  using namespace program;
  const Point point = next();
  const State before = state();
  waiting_.erase(waiting_.begin());
  const Operation& operation = operationAt(point.instruction);
  if (const auto* jump = std::get_if<Jump>(&operation)) return goTo(point, jump->target, before);
  if (const auto* branch = std::get_if<Branch>(&operation)) {
    const auto [ifTrue, ifFalse] = sidesOf(scope_, evaluateAt(point, before));
    return !scope_.mayHalt && (ifTrue || ifFalse) &&
           (!ifTrue || goTo(point, branch->whenTrue, *ifTrue)) &&
           (!ifFalse || goTo(point, branch->whenFalse, *ifFalse));
  }
  if (isOneOf<Move, Fill, Compute, Enter>(operation)) {
    enter(point, before);
    if (!isEdited(point.instruction)) {
      execute(scope_);
    } else if (!isOneOf<Enter>(operation)) {
      if (edit_->codes.empty()) return false;
      perform(scope_, operation, edit_->codes);
    }
    return !scope_.mayHalt && goTo(point, after(point.instruction), scope_.state);
  }
  const Block& block = scope_.graph.blocks[point.block];
  const bool isInMain = !scope_.graph.activations[block.activation].caller;
  if (isEdited(point.instruction) || !(isOneOf<Perform, EndParagraph>(operation) ||
                                       (isOneOf<Return, Stop>(operation) && isInMain))) {
    return false;
  }
  const BlockId to = block.next.empty() ? BlockId() : block.next.front();
  add(to ? Point{to, scope_.graph.blocks[to].first} : Point(), before);
  return true;
}

}  // namespace cobeq::prove
