#include "interpret/scope.hpp"

namespace cobeq::prove {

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

/// Of the node, in the runs in which the truth has that outcome.
ValueSet Scope::valuesWhere(NodeId truth, bool outcome, NodeId id) {
  Tree known = state.facts;
  if (!facts.assume(known, truth, ValueSet(outcome))) return {};
  const Node& node = nodes[id];
  const ValueSet& values = facts.valuesOf(known, id);
  if (!node.b || node.c) return values;
  const ValueSet& left = facts.valuesOf(known, node.a);
  return values & apply(node.op, left, facts.valuesOf(known, node.b), left);
}

NodeId Scope::choose(NodeId truth, NodeId a, NodeId b) {
  if (a == b || (nodes.isConstant(a) && nodes.isConstant(b))) {
    return make(Operator::Choose, truth, a, b);
  }
  const ValueSet ofSecond = valuesWhere(truth, false, b);
  if (ofSecond.isEmpty()) return a;
  const Node& first = nodes[a];
  if (first.op == Operator::Remainder && first.a == b &&
      ofSecond.magnitude() < valuesOf(first.b).low()) {
    return a;
  }
  const ValueSet ofFirst = valuesWhere(truth, true, a);
  if (ofFirst.isEmpty()) return b;
  return nodes.restricted(make(Operator::Choose, truth, a, b), ofFirst | ofSecond);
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
  const State first = state;
  state = before;
  state.facts = ifFalse;
  otherwise();
  state.memory = memory.merge(condition, {first.memory, first.facts}, {state.memory, state.facts});
  state.facts = before.facts;
  state.raised = first.raised && state.raised
                     ? nodes.make(Operator::Choose, condition, first.raised, state.raised)
                     : NodeId();
}

}  // namespace cobeq::prove
