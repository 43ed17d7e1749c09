// The sides and outcomes of a Branch, and what each outcome tells.
#include <algorithm>

#include "interpret/evaluator.hpp"

namespace cobeq::prove {
namespace {

using program::Test;

constexpr std::array orders{Side::Below, Side::At, Side::Above};

bool holds(Test test, Side side) {
  switch (test) {
    case Test::Equal:
      return side == Side::At;
    case Test::NotEqual:
      return side != Side::At;
    case Test::Less:
      return side == Side::Below;
    case Test::LessOrEqual:
      return side != Side::Above;
    case Test::Greater:
      return side == Side::Above;
    case Test::GreaterOrEqual:
      return side != Side::Below;
    case Test::Numeric:
    case Test::InClass:
    case Test::Raised:
      break;
  }
  return false;
}

bool isRelation(Test test) {
  return std::ranges::any_of(orders, [&](Side side) { return holds(test, side); });
}

void compare(Scope& scope, Test test, Evaluation& result) {
  const std::array<std::tuple<Operator, NodeId, NodeId>, 3> relations{
      {{Operator::Less, result.left, result.right},
       {Operator::Equal, result.left, result.right},
       {Operator::Less, result.right, result.left}}};
  int holding = 0;
  for (const Side side : orders) holding += holds(test, side) ? 1 : 0;
  for (const Side side : orders) {
    const auto& [op, a, b] = relations[indexOf(side)];
    const NodeId truth = scope.nodes.make(op, a, b);
    const ValueSet& left = scope.valuesOf(a);
    result.sides[indexOf(side)] = truth;
    result.isPossible[indexOf(side)] =
        !scope.valuesOf(truth).is(0) && !apply(op, left, scope.valuesOf(b), left).is(0);
    if (result.isPossible[indexOf(side)]) {
      result.isPossible[indexOf(holds(test, side) ? Side::True : Side::False)] = true;
    }
    // Each relation is one of the three, or all but one.
    if (holds(test, side) == (holding == 1)) {
      result.sides[indexOf(Side::True)] = holding == 1 ? truth : scope.nodes.negation(truth);
    }
  }
}

/// Its left side less its right one, or any order.
NodeId differenceOf(Scope& scope, const Relation& relation) {
  return relation.left ? scope.nodes.make(Operator::Subtract, relation.left, relation.right)
                       : scope.nodes.unknown({-1, 1});
}

NodeId truthOf(Scope& scope, const Relation& relation) {
  return relation.truth ? relation.truth : scope.nodes.unknownTruth();
}

Relation relationOf(Scope& scope, const program::Operation& operation,
                    std::span<const core::Code> codes) {
  if (codes.empty()) {
    scope.mayHalt = true;
    return {};
  }
  Evaluator evaluator(scope, codes.front(), &operation);
  evaluator.run();
  const Relation first = evaluator.relation();
  if (codes.size() == 1) return first;
  const Relation other = relationOf(scope, operation, codes.subspan(1));
  return eitherRelation(scope, isReading(scope, codes.size()), first, other);
}

}  // namespace

NodeId isReading(Scope& scope, size_t reading) {
  return scope.memory.derivedNumber({scope.at.index, static_cast<int64_t>(reading)}, {0, 1});
}

Relation eitherRelation(Scope& scope, NodeId isFirst, const Relation& first,
                        const Relation& other) {
  Relation result;
  const auto choose = [&](NodeId a, NodeId b) {
    return scope.nodes.make(Operator::Choose, isFirst, a, b);
  };
  if (first.operands == Operands::Numbers && other.operands == Operands::Numbers) {
    const int scale = std::max(first.scale, other.scale);
    const auto sideOf = [&](NodeId Relation::*side) {
      const NodeId a =
          scope.make(Operator::Multiply, first.*side, Integer::powerOfTen(scale - first.scale));
      const NodeId b =
          scope.make(Operator::Multiply, other.*side, Integer::powerOfTen(scale - other.scale));
      return scope.make(Operator::Choose, isFirst, a, b);
    };
    return {Operands::Numbers, sideOf(&Relation::left), sideOf(&Relation::right), scale};
  }
  const NodeId difference = differenceOf(scope, first);
  result.left = choose(difference, differenceOf(scope, other));
  result.right = scope.constant(0);
  const NodeId truth = truthOf(scope, first);
  result.truth = choose(truth, truthOf(scope, other));
  return result;
}

Evaluation evaluate(Scope& scope, const program::Operation& branch, program::Test test,
                    std::span<const core::Code> codes) {
  const Relation relation = relationOf(scope, branch, codes);
  Evaluation result{.predicate = std::get<program::Branch>(branch).predicate, .test = test};
  if (isRelation(test)) {
    result.operands = relation.operands;
    result.left = relation.left ? relation.left : differenceOf(scope, relation);
    result.right = relation.left ? relation.right : scope.constant(0);
    result.scale = relation.scale;
    result.size = relation.size;
    compare(scope, test, result);
  } else {
    result.sides.fill(scope.constant(1));
    result.isPossible.fill(true);
    result.sides[indexOf(Side::True)] = truthOf(scope, relation);
  }
  result.sides[indexOf(Side::False)] = scope.nodes.negation(result.sides[indexOf(Side::True)]);
  result.visit = {scope.state.path, scope.state.facts};
  return result;
}

std::optional<Tree> factsAfter(Scope& scope, const Evaluation& evaluation, bool outcome) {
  const size_t taken = indexOf(outcome ? Side::True : Side::False);
  const program::PredicateId id = evaluation.predicate;
  Tree known = evaluation.visit.facts;
  if (!evaluation.isPossible[taken] ||
      !scope.facts.assume(known, evaluation.sides[taken], ValueSet(1), id)) {
    return std::nullopt;
  }
  const Test test = evaluation.test;
  if (!isRelation(test) || scope.nodes.isConstant(evaluation.left) ||
      scope.nodes.isConstant(evaluation.right)) {
    return known;
  }
  // The bounds of two unknowns do not say how they lie to each other.
  for (const Side side : orders) {
    if (holds(test, side) != outcome &&
        !scope.facts.assume(known, evaluation.sides[indexOf(side)], ValueSet(0), id)) {
      return std::nullopt;
    }
  }
  return known;
}

}  // namespace cobeq::prove
