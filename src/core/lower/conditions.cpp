// Lowers relations and class tests.
#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "lower/lowering.hpp"

namespace cobeq::core {
namespace {

Tracked relateNumbers(Lowering& lowering, program::Test test, const Fixed& left,
                      const Fixed& right) {
  Builder& builder = lowering.builder;
  const int scale = std::max(left.scale, right.scale);
  return builder.yield(Relate{test, builder.stepOf(cutTo(left, scale)),
                              builder.stepOf(cutTo(right, scale)), false, scale});
}

Tracked relateExpressions(Lowering& lowering, const program::Predicate& predicate) {
  auto [first, second] = precisionOf(lowering.program, predicate);
  if (lowering.reading) {
    for (Precision* side : {&first, &second})
      side->dmax = side->dmaxWithoutDivisors = dmaxUnder(*side, *lowering.reading);
  }
  const Quantity left = lowering.calculate(predicate.left, first);
  const Quantity right = lowering.calculate(predicate.right, second);
  if (lowering.isIbm &&
      (first.dmax != first.dmaxWithoutDivisors || second.dmax != second.dmaxWithoutDivisors)) {
    const auto truthOf = [&](const Fixed& a, const Fixed& b) {
      const int scale = std::max(a.scale, b.scale);
      return holds(predicate.test, cutTo(a, scale), cutTo(b, scale));
    };
    Tracked isOdd;
    const Quantity a = lowering.recalculate(predicate.left, first.dmaxWithoutDivisors, isOdd);
    const Quantity b = lowering.recalculate(predicate.right, second.dmaxWithoutDivisors, isOdd);
    const Tracked truth = truthOf(left, right);
    lowering.doubt(either(isOdd, choose(truthOf(a, b), negation(truth), truth)));
  }
  return relateNumbers(lowering, predicate.test, left, right);
}

/// An ALL literal is compared only as far as the other side goes.
void cutPattern(const Builder& builder, TextValue& text, const TextValue& other) {
  storage::Bytes& pattern = text.literal.bytes;
  if (!text.literal.repeats || pattern.size() == 1) return;
  refuseIf(other.literal.repeats);
  if (builder.rangeOf(other.size).low >= pattern.size()) return;
  refuseIf(other.size.isSymbolic() || other.size.value < 1);
  pattern.resize(other.size.value.toInt64());
}

Tracked relateTexts(Lowering& lowering, program::Test test, const Value& left, const Value& right) {
  refuseIf(lowering.unit.collation.has_value());
  const auto side = [&](const Value& value, const Value& other) {
    return comparesOwnBytes(value, other, lowering.dialect)
               ? *value.text
               : lowering.textOf(value, !dropsZerosOfP(value));
  };
  TextValue first = side(left, right);
  TextValue second = side(right, left);
  cutPattern(lowering.builder, first, second);
  cutPattern(lowering.builder, second, first);
  return lowering.builder.yield(
      Relate{test, lowering.stepOf(first), lowering.stepOf(second), true});
}

Tracked relate(Lowering& lowering, const program::Predicate& predicate) {
  const program::Program& program = lowering.program;
  if (isArithmetic(program.exprs[predicate.left].kind) ||
      isArithmetic(program.exprs[predicate.right].kind))
    return relateExpressions(lowering, predicate);
  const Value left = lowering.fetch(predicate.left);
  const Value right = lowering.fetch(predicate.right);
  if (!left.countsAsNumber() || !right.countsAsNumber())
    return relateTexts(lowering, predicate.test, left, right);
  refuseIf(!lowering.isIbm && !gnucobol::faultOfRelation(program, predicate).empty());
  const Quantity first =
      lowering.numberOf(left, !lowering.isIbm && gnucobol::keepsSign(predicate, left, right));
  Quantity second = lowering.numberOf(right);
  if (!lowering.isIbm) second.units = gnucobol::comparedUnits(left, right, second.units);
  return relateNumbers(lowering, predicate.test, first, second);
}

Tracked testNumeric(Lowering& lowering, const Value& value) {
  if (value.format == nullptr && value.isNumber) return 1;
  if (!value.text->step) return isAllDigits(lowering.dialect.codePage, value.text->literal.bytes);
  // A digit in the spare half-byte is an invalid number, which such options may treat otherwise.
  refuseIf(value.isNumber && !lowering.dialect.invalidDataOptions.empty() &&
           value.format->usage == storage::Usage::Packed && value.format->digits % 2 == 0);
  return lowering.builder.yield(
      IsNumeric{value.text->step, value.isNumber ? value.format : nullptr});
}

}  // namespace

Tracked Lowering::test(const program::Predicate& predicate) {
  if (predicate.test == program::Test::Raised) return builder.yield(Raised{});
  if (predicate.test == program::Test::Numeric) return testNumeric(*this, fetch(predicate.left));
  if (predicate.test != program::Test::InClass) return relate(*this, predicate);
  Value value = fetch(predicate.left);
  refuseIf(!value.text);
  value.text->literal.repeats = false;
  return builder.yield(InClass{stepOf(*value.text), predicate.members});
}

}  // namespace cobeq::core
