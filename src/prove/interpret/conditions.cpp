// Atomic predicates: relations between numbers or texts, and class tests.
#include <algorithm>
#include <bitset>

#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

using program::Expr;
using program::ExprKind;
using program::Predicate;
using program::Test;
using storage::Category;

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

const storage::Format* formatOf(const Scope& scope, const Expr& expr) {
  return expr.kind == ExprKind::Read ? &scope.program.formatOf(expr.place) : nullptr;
}

bool isArithmetic(const Expr& expr) { return formOf(expr.kind) == Form::Arithmetic; }

/// A function that gives text has no number, so nothing will be known of it either way.
bool mayBeNumber(const Scope& scope, const Expr& expr) {
  const storage::Format* format = formatOf(scope, expr);
  if (format != nullptr) return format->isNumeric();
  return expr.kind != ExprKind::Text && expr.kind != ExprKind::Repeat;
}

Text sideOf(Scope& scope, const Expr& expr, const Expr& other) {
  const storage::Format* format = formatOf(scope, expr);
  if (format == nullptr) return textOf(scope, expr, {}, false);
  // GnuCOBOL has rules of its own for the text of other numbers.
  if (!scope.isIbm() && format->isNumeric() && !viewOf(*format).isPlain()) return {};
  if (format->isNumeric() && format->scale < 0) return {};
  const auto unit = std::ranges::find_if(scope.program.units, [&](const program::Unit& one) {
    return one.instructions.contains(scope.at);
  });
  const bool raw = storage::comparesAsBytes(
      *format, formatOf(scope, other),
      unit != scope.program.units.end() ? unit->dialect : scope.program.dialect());
  return textOf(scope, expr, locate(scope, expr.place), raw);
}

bool hasOwnCollation(const Scope& scope) {
  return std::ranges::any_of(scope.program.units, [&](const program::Unit& unit) {
    return unit.collation && unit.instructions.contains(scope.at);
  });
}

void relateTexts(Scope& scope, const Expr& leftExpr, const Expr& rightExpr, Evaluation& result) {
  const Text left = sideOf(scope, leftExpr, rightExpr);
  const Text right = sideOf(scope, rightExpr, leftExpr);
  const uint32_t size = std::max(sizeOf(left.pieces), sizeOf(right.pieces));
  if (!left.isKnown() || !right.isKnown() || size == 0 || size > longestText ||
      hasOwnCollation(scope)) {
    return;
  }
  const Pieces a = fitted(scope, left, size);
  const Pieces b = fitted(scope, right, size);
  const auto areDigits = [&](const Pieces& pieces) {
    return scope.valuesOf(scope.look(pieces, {Aspect::Validity})).is(1);
  };
  // Digits are in the order of their numbers, which are far easier to reason about.
  const bool asNumbers = size <= longestDigits &&
                         (scope.memory.areStoredDigits(a) || scope.memory.areStoredDigits(b)) &&
                         areDigits(a) && areDigits(b);
  const View view{asNumbers ? Aspect::Units : Aspect::Text};
  result.left = scope.look(a, view);
  result.right = scope.look(b, view);
  result.operands = asNumbers ? Operands::Digits : Operands::Text;
  result.size = size;
}

bool mayHaveSpilled(Scope& scope, const Expr& expr) {
  const storage::Format* format = formatOf(scope, expr);
  return format != nullptr && hasSpareDigit(scope, *format) &&
         !scope.valuesOf(validityOf(scope, locate(scope, expr.place), *format)).is(1);
}

void relate(Scope& scope, const Predicate& predicate, Evaluation& result) {
  const Expr& left = scope.expr(predicate.left);
  const Expr& right = scope.expr(predicate.right);
  if (isArithmetic(left) || isArithmetic(right) ||
      (mayBeNumber(scope, left) && mayBeNumber(scope, right))) {
    const auto [a, b] = relatedNumbers(scope, predicate.left, predicate.right);
    result.left = a.units;
    result.right = b.units;
    result.scale = a.scale;
    if (a.units && !mayHaveSpilled(scope, left)) result.operands = Operands::Numbers;
  } else {
    relateTexts(scope, left, right, result);
  }
  if (result.operands == Operands::Unknown) {
    scope.mayHalt = true;
    result.left = scope.nodes.unknown({-1, 1});
    result.right = scope.constant(0);
  }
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

NodeId isNumeric(Scope& scope, const Expr& expr) {
  constexpr uint32_t longest = 256;
  const storage::Format* format = formatOf(scope, expr);
  if (format == nullptr || format->category == Category::Float ||
      format->category == Category::Pointer || format->category == Category::National) {
    return {};
  }
  const Location from = locate(scope, expr.place);
  if (!from.hasSize() || from.size > longest) return {};
  const Pieces pieces = read(scope, from);
  if (format->isNumeric()) return scope.look(pieces, viewOf(*format).as(Aspect::Validity));
  // Text that passes is often taken apart, as for a check digit, so each byte is said to pass too.
  NodeId all = scope.look(pieces, {Aspect::Validity});
  if (from.size > longestDigits || scope.valuesOf(all).is(1)) return all;
  for (uint32_t at = 0; at < from.size; ++at) {
    all = scope.nodes.both(scope.look(partOf(pieces, at, 1), {Aspect::Validity}), all);
  }
  return all;
}

NodeId isInClass(Scope& scope, const Expr& expr, storage::ByteView members) {
  constexpr uint32_t longest = 8;
  if (expr.kind != ExprKind::Read) return {};
  const Pieces pieces = textOf(scope, expr, locate(scope, expr.place), true).pieces;
  if (pieces.empty() || sizeOf(pieces) > longest) return {};
  std::bitset<257> isMember;
  for (const unsigned char member : members) isMember.set(member);
  NodeId all = scope.constant(1);
  for (uint32_t at = 0; at < sizeOf(pieces); ++at) {
    const NodeId byte = scope.look(partOf(pieces, at, 1), {});
    NodeId found = scope.constant(0);
    for (int low = 0; low < 256; ++low) {
      int end = low;
      while (isMember[end]) ++end;
      if (end > low) found = scope.either(found, scope.isWithin(byte, low, end - 1));
      low = end;
    }
    all = scope.make(Operator::And, all, found);
  }
  return all;
}

/// `truth` is none if nothing is known of it.
void classify(Scope& scope, const Predicate& predicate, NodeId truth, Evaluation& result) {
  scope.mayHalt = scope.mayHalt || (!truth && predicate.test != Test::Raised);
  if (!truth) truth = scope.nodes.unknownTruth();
  if (predicate.test == Test::Raised) scope.state.raised = truth;
  result.sides.fill(scope.constant(1));
  result.isPossible.fill(true);
  result.sides[indexOf(Side::True)] = truth;
}

}  // namespace

Evaluation evaluate(Scope& scope, program::PredicateId id) {
  const Predicate& predicate = scope.predicate(id);
  Evaluation result{.predicate = id};
  switch (predicate.test) {
    case Test::Equal:
    case Test::NotEqual:
    case Test::Less:
    case Test::LessOrEqual:
    case Test::Greater:
    case Test::GreaterOrEqual:
      relate(scope, predicate, result);
      compare(scope, predicate.test, result);
      break;
    case Test::Numeric:
      classify(scope, predicate, isNumeric(scope, scope.expr(predicate.left)), result);
      break;
    case Test::InClass:
      classify(scope, predicate, isInClass(scope, scope.expr(predicate.left), predicate.members),
               result);
      break;
    case Test::Raised:
      classify(scope, predicate, scope.state.raised, result);
      break;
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
  const Test test = scope.predicate(id).test;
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
