#include "domain/nodes.hpp"

#include "cobeq/solver/term_rules.hpp"

namespace cobeq::prove {

NodeId Nodes::add(Node node) {
  constexpr uint64_t cost = 24;
  budget_.spend(cost);
  if (nodes_.size() == limit) throw GaveUp{};
  return NodeId(nodes_.add(std::move(node)));
}

NodeId Nodes::find(uint64_t hash, const auto& matches) const {
  const NodeId known = base_ != nullptr ? base_->table_.find(hash, matches) : NodeId();
  return known ? known : table_.find(hash, matches);
}

NodeId Nodes::constant(const Integer& value) {
  const uint64_t hash = value.hash();
  NodeId id = find(hash, [&](NodeId it) { return isConstant(it) && rangeOf(it).low == value; });
  if (!id) table_.add(hash, id = add({.op = Operator::Constant, .values = ValueSet(value)}));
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
  const uint64_t hash = solver::TermTable<NodeId>::hashOf(common.high().hash(), a, zero, {});
  NodeId id = find(hash, [&](NodeId it) {
    const Node& known = (*this)[it];
    return known.op == Operator::Add && known.a == a && known.b == zero && known.values == common;
  });
  if (!id) table_.add(hash, id = add({Operator::Add, a, zero, {}, std::move(common)}));
  return id;
}

NodeId Nodes::make(Operator op, NodeId a, NodeId b, NodeId c) {
  const bool commutes = op == Operator::Add || op == Operator::Multiply || op == Operator::Equal;
  if (commutes && (isConstant(a) || (!isConstant(b) && b < a))) std::swap(a, b);
  if (const NodeId simpler = solver::Simplifier<Nodes, NodeId>(*this).simplify(op, a, b, c)) {
    return simpler;
  }
  const uint64_t hash = solver::TermTable<NodeId>::hashOf(static_cast<uint8_t>(op), a, b, c);
  NodeId id = find(hash, [&](NodeId it) {
    const Node& known = (*this)[it];
    return known.op == op && known.a == a && known.b == b && known.c == c;
  });
  if (id) return id;
  ValueSet values =
      apply(op, (*this)[a].values, (*this)[b ? b : a].values, (*this)[c ? c : a].values);
  if (values.isSingle()) return constant(values.low());
  table_.add(hash, id = add({op, a, b, c, std::move(values)}));
  return id;
}

}  // namespace cobeq::prove
