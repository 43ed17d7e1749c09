#include "interpret/scope.hpp"

namespace cobeq::prove {

const program::Expr& Scope::expr(program::ExprId id) const {
  for (size_t at = 0; edit != nullptr && at < edit->exprs.size(); ++at) {
    if (edit->exprs[at].first == id) return edit->exprs[at].second;
  }
  return program.exprs[id];
}

const program::Predicate& Scope::predicate(program::PredicateId id) const {
  for (size_t at = 0; edit != nullptr && at < edit->predicates.size(); ++at) {
    if (edit->predicates[at].first == id) return edit->predicates[at].second;
  }
  return program.predicates[id];
}

NodeId Scope::make(Operator op, NodeId a, NodeId b, NodeId c) {
  if (op == Operator::Choose && valuesOf(a).isSingle()) return valuesOf(a).is(0) ? c : b;
  if (op == Operator::Remainder && valuesOf(a).magnitude() < valuesOf(b).low()) return a;
  budget.spend(10);
  const ValueSet values = apply(op, valuesOf(a), valuesOf(b ? b : a), valuesOf(c ? c : a));
  if (values.isSingle()) return constant(values.low());
  const NodeId node = nodes.make(op, a, b, c);
  ValueSet known = values & valuesOf(node);
  if (known.isSingle()) return constant(known.low());
  if (!known.isEmpty() && known != valuesOf(node)) {
    facts.record(state.facts, node, std::move(known));
  }
  return node;
}

NodeId Scope::either(NodeId a, NodeId b) {
  const NodeId first = make(Operator::Not, a);
  return make(Operator::Not, make(Operator::And, first, make(Operator::Not, b)));
}

NodeId Scope::isWithin(NodeId node, const Integer& low, const Integer& high) {
  const NodeId isNotBelow = make(Operator::Less, constant(low - 1), node);
  return make(Operator::And, isNotBelow, make(Operator::Less, node, high + 1));
}

/// A choice that is settled here is the value chosen, so that tests of either tell of both.
NodeId Scope::look(const Pieces& pieces, View view) {
  constexpr int mostChoices = 12;
  NodeId node = memory.look(pieces, view);
  for (int step = 0; step < mostChoices && nodes[node].op == Operator::Choose; ++step) {
    const Node& choice = nodes[node];
    if (!valuesOf(choice.a).isSingle()) break;
    const NodeId chosen = valuesOf(choice.a).is(0) ? choice.c : choice.b;
    Tree known = state.facts;
    if (!facts.assume(known, chosen, valuesOf(node), facts.testOf(known, node))) break;
    state.facts = known;
    node = chosen;
  }
  return node;
}

void Scope::when(NodeId condition, const std::function<void()>& then,
                 const std::function<void()>& otherwise) {
  const State before = state;
  Tree ifTrue = state.facts;
  Tree ifFalse = state.facts;
  if (!facts.assume(ifTrue, condition, ValueSet(1))) return otherwise();
  if (!facts.assume(ifFalse, condition, ValueSet(0))) return then();
  state.facts = ifTrue;
  then();
  const Snapshot first{state.memory, state.facts};
  state.memory = before.memory;
  state.facts = ifFalse;
  otherwise();
  state.memory = memory.merge(condition, first, {state.memory, state.facts});
  state.facts = before.facts;
}

}  // namespace cobeq::prove
