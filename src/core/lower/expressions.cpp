// Lowers arithmetic expressions and the calls of functions.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/core/gnucobol.hpp"
#include "cobeq/core/intrinsics.hpp"
#include "lower/lowering.hpp"

namespace cobeq::core {
namespace {

constexpr int largestExponent = 12;
/// Of a power. The machine has no value for one that is much longer.
constexpr int mostPowerDigits = 300;

/// GnuCOBOL changes a negative literal when it uses it as an exponent, for all that share it.
bool mayBeSpoiled(const program::Program& program, const program::Expr& literal) {
  return gnucobol::isNegativeLiteral(literal) &&
         std::ranges::any_of(program.exprs, [&](const program::Expr& expr) {
           return expr.kind == program::ExprKind::Power &&
                  gnucobol::isNegativeLiteral(program.exprs[expr.right]) &&
                  program.exprs[expr.right].number == literal.number;
         });
}

/// A divisor in it is computed, or it has a power.
bool hasInnerDivisor(const program::Program& program, program::ExprId id) {
  if (!id) return false;
  const program::Expr& expr = program.exprs[id];
  if (expr.kind == program::ExprKind::Power) return true;
  if (expr.kind == program::ExprKind::Divide &&
      program.exprs[expr.right].kind > program::ExprKind::Read)
    return true;
  return hasInnerDivisor(program, expr.left) || hasInnerDivisor(program, expr.right);
}

bool callsFunction(const program::Program& program, program::ExprId id) {
  if (!id) return false;
  const program::Expr& expr = program.exprs[id];
  return expr.kind == program::ExprKind::Function || callsFunction(program, expr.left) ||
         callsFunction(program, expr.right);
}

Value fetchArgument(Lowering& lowering, program::ExprId id, const Precision& precision) {
  const program::Expr& expr = lowering.program.exprs[id];
  if (expr.kind == program::ExprKind::Function) return lowering.call(expr, precision);
  if (!expr.left) return lowering.fetch(id);
  const bool wasOpen = std::exchange(lowering.hasOpenArgument, false);
  const Quantity number = lowering.calculate(id, precision);
  if (lowering.isIbm && (lowering.hasOpenArgument || dividesOrRaises(lowering.program, id))) {
    // The machine works the argument out again with all its places, which must not end the run.
    refuseIf(hasInnerDivisor(lowering.program, id) || callsFunction(lowering.program, id));
    lowering.doubt(1);
    lowering.hasOpenArgument = true;
  }
  lowering.hasOpenArgument = lowering.hasOpenArgument || wasOpen;
  return {formOfResult(true), {}, number};
}

Value callChangeOfCase(Lowering& lowering, const Intrinsic& function, const Value& argument) {
  TextValue text = argument.format != nullptr ? *argument.text : lowering.textOf(argument);
  text.literal.repeats = false;
  const Translate translate{lowering.stepOf(text), tableOf(function, lowering.dialect)};
  return {formOfResult(false), TextValue{lowering.builder.add(translate), text.size}};
}

void haltOutsideDomain(Lowering& lowering, const Intrinsic& function,
                       std::span<const Fixed> arguments) {
  for (const Fixed& argument : arguments) {
    if (function.arguments == "I" && argument.scale > 0)
      lowering.halt(negation(equal(argument.units % Integer::powerOfTen(argument.scale), 0)));
  }
  if (isOneOf(function.name, "MOD REM")) lowering.halt(equal(arguments.back().units, 0));
  if (function.name == "INTEGER-OF-DATE")
    lowering.halt(negation(less(0, dayNumber(cutTo(arguments.back(), 0)))));
}

Value callOnNumbers(Lowering& lowering, const Intrinsic& function,
                    const std::vector<Quantity>& numbers) {
  const std::vector<Fixed> arguments(numbers.begin(), numbers.end());
  std::optional<Fixed> exact = exactFunction(function.name, arguments);
  refuseIf(!exact || std::ranges::any_of(arguments, [](const Fixed& a) { return a.scale < 0; }));
  haltOutsideDomain(lowering, function, arguments);
  Quantity result{function.result == ResultKind::Integer ? Fixed{cutTo(*exact, 0)} : *exact};
  result.integerPlaces = integerPlacesOf(function.name, arguments,
                                         lowering.builder.digitsOf(result.units) - result.scale);
  result.mayLackDecimals = result.scale > 0;
  result.mayLackPlaces = result.mayLackDecimals ||
                         result.integerPlaces != integerPlacesOf(function.name, arguments, 0) ||
                         std::ranges::any_of(numbers, &Quantity::mayLackPlaces);
  if (function.name == "MOD" && lowering.isIbm) {
    refuseIf(result.mayLackPlaces);
    result.units = withoutLostDigits(result.units, result.integerPlaces, lowering);
  }
  return {formOfResult(true), {}, result};
}

}  // namespace

Calculation::Calculation(Lowering& lowering, const Precision& precision, Mode mode)
    : lowering_(lowering),
      precision_(precision),
      mode_(mode),
      intermediates_(lowering.dialect, precision.dmax, lowering.isIbm, *this) {
  refuseIf(precision.floating);
}

Tracked Calculation::guard(Loss loss, const Tracked& truth) {
  if (mode_ != Mode::Again) return lowering_.guard(loss, truth);
  failed = either(failed, truth);
  return 0;
}

Quantity Calculation::operand(program::ExprId id) {
  if (mode_ == Mode::Again) return lowering_.operands.at(id);
  const program::Expr& expr = lowering_.program.exprs[id];
  refuseIf(!lowering_.isIbm && mayBeSpoiled(lowering_.program, expr));
  Quantity number = lowering_.numberOf(expr.kind == program::ExprKind::Function
                                           ? lowering_.call(expr, {.dmax = precision_.dmax})
                                           : lowering_.fetch(id));
  number.load = {};
  return lowering_.operands[id] = number;
}

Quantity Calculation::evaluate(program::ExprId id, const Wanted& wanted) {
  const program::Expr& expr = lowering_.program.exprs[id];
  if (expr.kind == program::ExprKind::Negate) {
    Quantity number = evaluate(expr.left, wanted);
    number.units = -number.units;
    if (number.shown) number.shown->units = -number.shown->units;
    return number;
  }
  if (!isOperator(expr.kind)) return operand(id);
  const Quantity left = evaluate(expr.left);
  const Quantity right = evaluate(expr.right);
  Quantity result = expr.kind == program::ExprKind::Power ? power(expr, left, right)
                                                          : apply(expr.kind, left, right, wanted);
  if (!lowering_.isIbm && !result.units.isSymbolic()) {
    refuseIf(!gnucobol::faultOfResult(lowering_.program, expr, result).empty());
  }
  return result;
}

Quantity Calculation::apply(program::ExprKind kind, const Quantity& a, const Quantity& b,
                            const Wanted& wanted) {
  Quantity result;
  if (kind == program::ExprKind::Divide) {
    result = divide(a, b, wanted);
  } else {
    result = {exactResult(kind, a, b), a.mayLackDecimals || b.mayLackDecimals};
  }
  result.mayLackPlaces = a.mayLackPlaces || b.mayLackPlaces;
  return carry(std::move(result));
}

Quantity Calculation::carry(Quantity result) {
  if (!intermediates_.isTooLong(result)) return result;
  refuseIf(result.mayLackPlaces);
  lowering_.restsOnDmax = true;
  lowering_.hasOpenArgument = lowering_.hasOpenArgument || lowering_.argumentDepth > 0;
  static_cast<Fixed&>(result) = intermediates_.carried(result);
  return result;
}

Quantity Calculation::divide(const Quantity& a, const Quantity& b, const Wanted& wanted) {
  const Tracked isZero = equal(b.units, 0);
  if (mode_ != Mode::Plain) {
    failed = either(failed, isZero);
  } else if (const Tracked met = lowering_.guard(Loss::ZeroDivisor, isZero); lowering_.isIbm) {
    lowering_.halt(met, zeroDivisorAbend(precision_));
  } else {
    failed = either(failed, met);
  }
  const auto fewest = [](const Quantity& one) {
    return Fixed{{}, one.mayLackDecimals ? -Integer::maxPowerOfTen : one.scale};
  };
  const auto quotientTo = [&](int places) {
    const int scale = intermediates_.scaleOfQuotient(a, b, places);
    refuseIf(scale != intermediates_.scaleOfQuotient(a, fewest(b), places) ||
             scale != intermediates_.scaleOfQuotient(fewest(a), b, places));
    return quotientOf(a, b, scale);
  };
  Quantity quotient{quotientTo(wanted.deciding)};
  lowering_.restsOnDmax = lowering_.restsOnDmax || wanted.needed == allPlaces;
  if (wanted.needed == allPlaces) return quotient;
  if (!intermediates_.isTooLong(quotient)) quotient = {quotientTo(wanted.needed)};
  quotient.shown = intermediates_.shortened(
      quotientOf(a, b, intermediates_.scaleOfQuotient(a, b, wanted.shown)));
  return quotient;
}

Quantity Calculation::power(const program::Expr& expr, const Quantity& base,
                            const Quantity& exponent) {
  const program::Program& program = lowering_.program;
  refuseIf(!isConstant(program, expr.right) || dividesOrRaises(program, expr.right) ||
           exponent.scale != 0 || base.mayLackPlaces);
  const int64_t count = exponent.units.value.toInt64();
  refuseIf(count < 1 || count > largestExponent ||
           (lowering_.builder.digitsOf(base.units) - std::min(base.scale, 0)) * count >
               mostPowerDigits);
  const bool isKnown = isConstant(program, expr.left);
  refuseIf(isKnown && base.units.isSymbolic());
  lowering_.restsOnDmax = true;
  const Fixed exact = integerPower(base, count, [](const Fixed&) {});
  if (!intermediates_.isLimited()) return carry({exact});
  return carry({intermediates_.carriedPower(base, exact, count, {isKnown, true})});
}

Quantity Lowering::calculate(program::ExprId id, const Precision& precision) {
  Calculation calculation(*this, precision, Calculation::Mode::Plain);
  Quantity number = calculation.evaluate(id);
  halt(calculation.failed);
  return number;
}

Quantity Lowering::recalculate(program::ExprId id, int dmax, Tracked& isOdd) {
  refuseIf(hasOpenArgument);
  Calculation calculation(*this, {.dmax = dmax}, Calculation::Mode::Again);
  Quantity number = calculation.evaluate(id);
  isOdd = either(isOdd, calculation.failed);
  return number;
}

Value Lowering::call(const program::Expr& expr, const Precision& outer) {
  if (isOneOf(expr.function, "LENGTH BYTE-LENGTH") && expr.arguments.size() == 1) {
    const Value argument = fetch(expr.arguments[0]);
    refuseIf(!argument.text);
    return {formOfResult(true), {}, {{argument.text->size, 0, 9}}};
  }
  const Intrinsic* function = findIntrinsic(expr.function);
  refuseIf(function == nullptr || function->result == ResultKind::Float ||
           expr.arguments.size() < function->minArguments ||
           (expr.arguments.size() > function->maxArguments &&
            function->maxArguments != Intrinsic::anyNumber));
  Precision precision = outer;
  for (const program::ExprId id : expr.arguments) addPrecision(program, id, precision);
  const auto argumentAt = [&](program::ExprId id) {
    ++argumentDepth;
    Value argument = fetchArgument(*this, id, precision);
    --argumentDepth;
    return argument;
  };
  if (isOneOf(expr.function, "UPPER-CASE LOWER-CASE"))
    return callChangeOfCase(*this, *function, argumentAt(expr.arguments[0]));
  std::vector<Quantity> numbers;
  for (const program::ExprId id : expr.arguments) {
    const Value argument = argumentAt(id);
    refuseIf(!argument.countsAsNumber());
    numbers.push_back(numberOf(argument));
  }
  return callOnNumbers(*this, *function, numbers);
}

}  // namespace cobeq::core
