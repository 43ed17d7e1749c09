// What running the whole graph and running a part of it have in common.
#include "cobeq/base/overloaded.hpp"
#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

State merge(Scope& scope, const State& a, const State& b) {
  const auto [path, cameByFirst] = scope.paths.merge(a.path, b.path);
  return {scope.memory.merge(cameByFirst, {a.memory, a.facts}, {b.memory, b.facts}),
          scope.facts.merge(a.facts, b.facts), path, a.raised == b.raised ? a.raised : NodeId()};
}

}  // namespace

/// Those that parted last merge first, so that the two sides of an IF give back its own path.
State mergeAll(Scope& scope, const std::vector<State>& states) {
  const auto kinship = [&](const State& a, const State& b) {
    return scope.paths[scope.paths.commonAncestor(a.path, b.path)].depth;
  };
  std::vector<State> stack;
  const auto mergeLastTwo = [&] {
    const State last = stack.back();
    stack.pop_back();
    stack.back() = merge(scope, stack.back(), last);
  };
  for (const State& state : states) {
    while (stack.size() > 1 &&
           kinship(stack[stack.size() - 2], stack.back()) >= kinship(stack.back(), state)) {
      mergeLastTwo();
    }
    stack.push_back(state);
  }
  while (stack.size() > 1) mergeLastTwo();
  return stack.back();
}

void execute(Scope& scope) {
  const program::Operation& operation = scope.program.instructions[scope.at].operation;
  constexpr uint64_t stepsOfInstruction = 10;
  scope.budget.spend(stepsOfInstruction);
  const auto forgetEverything = [&] {
    forget(scope, {});
    scope.state.raised = {};
  };
  using namespace program;
  std::visit(Overloaded{
                 [&](const OneOf<Move, Fill, Compute> auto&) {
                   perform(scope, operation, scope.codes.of(scope.at));
                 },
                 [&](const OneOf<Inspect, Effect, Cancel> auto& it) { perform(scope, it); },
                 [&](const OneOf<String, Unstring> auto&) { forgetWrites(scope); },
                 [&](const Unsupported&) { forgetEverything(); },
                 [&](const OneOf<Perform, Call> auto&) {
                   if (scope.graph.isLocal) forgetEverything();
                 },
                 [&](const CheckOrder&) { scope.mayHalt = true; },
                 // Its record is taken to lie anywhere from the start.
                 [](const Bind&) {},
                 [](const OneOf<Branch, Jump, Enter, EndParagraph, Return, Stop> auto&) {},
             },
             operation);
}

std::array<std::optional<State>, 2> sidesOf(Scope& scope, const Evaluation& evaluation) {
  const std::array known{factsAfter(scope, evaluation, true), factsAfter(scope, evaluation, false)};
  std::array<std::optional<State>, 2> sides;
  for (size_t at = 0; at < sides.size(); ++at) {
    const std::optional<Tree>& facts = known[at];
    if (!facts) continue;
    State state = scope.state;
    if (known[1 - at]) {
      state.facts = *facts;
      state.path = scope.paths.side(state.path, evaluation.sides[indexOf(Side::True)], at == 0,
                                    evaluation.predicate);
    }
    sides[at] = state;
  }
  return sides;
}

}  // namespace cobeq::prove
