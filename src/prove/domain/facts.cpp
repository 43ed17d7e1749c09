#include "domain/facts.hpp"

namespace cobeq::prove {

/// Works one assumption backward through the nodes, for a fixed number of steps.
struct Facts::Narrowing {
  Facts& facts;
  Tree& known;
  program::PredicateId test;
  int steps = 80;

  const ValueSet& of(NodeId node) const { return facts.valuesOf(known, node); }

  bool narrow(NodeId id, const ValueSet& allowed) {
    const ValueSet now = of(id) & allowed;
    if (now.isEmpty()) return false;
    if (now == of(id)) return true;
    facts.record(known, id, now, test);
    return steps-- <= 0 || narrowOperands(facts.nodes_[id], now);
  }

  bool narrowOperands(const Node& node, const ValueSet& now) {
    switch (node.op) {
      case Operator::Not:
        return narrow(node.a, ValueSet(now.is(0)));
      case Operator::And:
        if (now.is(1)) return narrow(node.a, now) && narrow(node.b, now);
        return !of(node.a).is(1) || narrow(node.b, now);
      case Operator::Less:
        return now.is(1) ? order(node.a, node.b, 1) : order(node.b, node.a, 0);
      case Operator::Equal:
        if (now.is(1)) return narrow(node.a, of(node.b)) && narrow(node.b, of(node.a));
        return exclude(node.a, node.b) && exclude(node.b, node.a);
      case Operator::Add:
        return narrow(node.a, apply(Operator::Subtract, now, of(node.b), now)) &&
               narrow(node.b, apply(Operator::Subtract, now, of(node.a), now));
      case Operator::Subtract:
        return narrow(node.a, apply(Operator::Add, now, of(node.b), now)) &&
               narrow(node.b, apply(Operator::Subtract, of(node.a), now, now));
      case Operator::Multiply:
        return !of(node.b).isSingle() || of(node.b).low() <= 0 ||
               narrow(node.a, factorsOf(now, of(node.b).low()));
      case Operator::Choose:
        return choice(node, now);
      default:
        return true;
    }
  }

  bool order(NodeId lower, NodeId upper, int gap) {
    return narrow(lower, {of(lower).low(), of(upper).high() - gap}) &&
           narrow(upper, {of(lower).low() + gap, of(upper).high()});
  }

  bool exclude(NodeId node, NodeId other) {
    return !of(other).isSingle() || narrow(node, of(node).without(of(other).low()));
  }

  bool choice(const Node& node, const ValueSet& now) {
    if ((of(node.b) & now).isEmpty() && !narrow(node.a, ValueSet(0))) return false;
    if ((of(node.c) & now).isEmpty() && !narrow(node.a, ValueSet(1))) return false;
    return !of(node.a).isSingle() || narrow(of(node.a).is(1) ? node.b : node.c, now);
  }

  static ValueSet factorsOf(const ValueSet& products, const Integer& factor) {
    std::vector<Range> parts;
    for (const Range& part : products.parts()) {
      Range inner{-floorDivide(-part.low, factor), floorDivide(part.high, factor)};
      if (inner.low <= inner.high) parts.push_back(std::move(inner));
    }
    return ValueSet(std::move(parts));
  }
};

const ValueSet& Facts::valuesOf(Tree known, NodeId node) const {
  const uint32_t fact = trees_.at(known, node.index);
  return fact == 0 ? nodes_[node].values : facts_[fact].values;
}

program::PredicateId Facts::testOf(Tree known, NodeId node) const {
  return facts_[trees_.at(known, node.index)].test;
}

bool Facts::assume(Tree& known, NodeId node, const ValueSet& allowed, program::PredicateId test) {
  return Narrowing{*this, known, test}.narrow(node, allowed);
}

uint32_t Facts::add(Fact fact) {
  budget_.spend(8 * fact.values.parts().size() + 4);
  return facts_.add(std::move(fact));
}

void Facts::record(Tree& known, NodeId node, ValueSet values, program::PredicateId test) {
  known = trees_.assign(known, node.index, node.index + 1, add({std::move(values), test}));
}

Tree Facts::merge(Tree a, Tree b) {
  return trees_.combine(a, b, [&](uint32_t first, uint32_t second) {
    const Fact& one = facts_[first];
    const Fact& other = facts_[second];
    if (one.values.includes(other.values)) return first;
    if (other.values.includes(one.values)) return second;
    return add({one.values | other.values});
  });
}

}  // namespace cobeq::prove
