#include "domain/nodes.hpp"

namespace cobeq::prove {

NodeId Nodes::add(Node node) {
  constexpr uint64_t cost = 24;
  budget_.spend(cost);
  if (nodes_.size() == limit) throw GaveUp{};
  return NodeId(nodes_.add(std::move(node)));
}

NodeId Nodes::constant(const Integer& value) {
  NodeId& id = constants_[value];
  if (!id) id = add({.op = Operator::Constant, .values = ValueSet(value)});
  return id;
}

NodeId Nodes::unknown(ValueSet values, Origin origin) {
  if (values.isSingle()) return constant(values.low());
  return add({.values = std::move(values), .origin = origin});
}

NodeId Nodes::either(NodeId a, NodeId b) {
  const NodeId first = negation(a);
  return negation(both(first, negation(b)));
}

NodeId Nodes::merged(NodeId selector, NodeId a, NodeId b, ValueSet values) {
  if (values.isSingle()) return constant(values.low());
  if (a == b) return a;
  return add({Operator::Choose, selector, a, b, std::move(values)});
}

NodeId Nodes::restricted(NodeId a, const ValueSet& values) {
  ValueSet common = (*this)[a].values & values;
  if (common == (*this)[a].values) return a;
  if (common.isEmpty() || common.isSingle())
    return constant((common.isEmpty() ? values : common).low());
  const NodeId zero = constant(0);
  return add({Operator::Add, a, zero, {}, std::move(common)});
}

NodeId Nodes::make(Operator op, NodeId a, NodeId b, NodeId c) {
  const bool commutes = op == Operator::Add || op == Operator::Multiply || op == Operator::Equal;
  if (commutes && (isConstant(a) || (!isConstant(b) && b < a))) std::swap(a, b);
  if (const NodeId simpler = simplify(op, a, b, c)) return simpler;
  NodeId& id = made_[{static_cast<uint32_t>(op), a.index, b.index, c.index}];
  if (id) return id;
  ValueSet values =
      apply(op, (*this)[a].values, (*this)[b ? b : a].values, (*this)[c ? c : a].values);
  id = values.isSingle() ? constant(values.low()) : add({op, a, b, c, std::move(values)});
  return id;
}

NodeId Nodes::simplify(Operator op, NodeId a, NodeId b, NodeId c) {
  const Node& left = (*this)[a];
  const ValueSet& right = (*this)[b ? b : a].values;
  switch (op) {
    case Operator::Add:
      return right.is(0) ? a : NodeId();
    case Operator::Multiply:
      return right.is(1) ? a : NodeId();
    case Operator::Divide:
      if (left.op == Operator::Multiply && left.b == b && isConstant(b) && !right.is(0)) {
        return left.a;
      }
      return right.is(1) ? a : NodeId();
    case Operator::Remainder:
      return left.values.magnitude() < right.low() ? a : NodeId();
    case Operator::Subtract:
    case Operator::Less:
      return a == b ? constant(0) : NodeId();
    case Operator::Equal:
      return a == b ? constant(1) : NodeId();
    case Operator::Choose:
      return b == c || left.values.is(1) ? b : left.values.is(0) ? c : NodeId();
    case Operator::And:
      return a == b || right.is(1) ? a : left.values.is(1) ? b : NodeId();
    case Operator::Not:
      return left.op == Operator::Not ? left.a : NodeId();
    default:
      return {};
  }
}

}  // namespace cobeq::prove
