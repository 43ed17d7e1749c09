// Arithmetic expressions and verbs, with each dialect's intermediate results.
#include <algorithm>
#include <cstdlib>

#include "cobeq/storage/editing.hpp"
#include "gnucobol_faults.hpp"
#include "gnucobol_refusals.hpp"
#include "intrinsics.hpp"
#include "operations.hpp"
#include "words.hpp"

namespace cobeq::machine {
namespace {

using program::Combine;
using program::Expr;
using program::ExprKind;

/// The further decimals that GnuCOBOL gives a quotient, and that stand in for floating point.
constexpr int quotientPlaces = 38;
constexpr int longestNumber = 900;

bool isOperator(ExprKind kind) { return kind >= ExprKind::Add && kind <= ExprKind::Power; }

enum class Role : uint8_t { Operand, Divisor, InDivisor, Exponent };

bool dividesOrRaises(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  return expr.kind == ExprKind::Divide || expr.kind == ExprKind::Power ||
         (expr.left && dividesOrRaises(program, expr.left)) ||
         (expr.right && dividesOrRaises(program, expr.right));
}

void addOperand(int decimals, Role role, Precision& precision) {
  if (role == Role::Exponent) precision.floating = precision.floating || decimals > 0;
  if (role == Role::Operand || role == Role::InDivisor)
    precision.dmax = std::max(precision.dmax, decimals);
  if (role == Role::Operand) {
    precision.dmaxWithoutDivisors = std::max(precision.dmaxWithoutDivisors, decimals);
  }
}

void walk(const program::Program& program, program::ExprId id, Role role, bool isInner,
          Precision& precision) {
  const Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Number) {
    precision.floating = precision.floating || expr.floating;
    addOperand(expr.number.scale, role, precision);
  } else if (expr.kind == ExprKind::Read) {
    const storage::Format& format = program.formatOf(expr.place);
    precision.floating = precision.floating || format.category == storage::Category::Float;
    addOperand(format.scale, role, precision);
  } else if (expr.kind == ExprKind::Function) {
    precision.floating = precision.floating || isFloatingFunction(expr);
    const Intrinsic* function = findIntrinsic(expr.function);
    if (function == nullptr || function->result == ResultKind::Integer) return;
    for (const program::ExprId argument : expr.arguments)
      walk(program, argument, role, false, precision);
  } else if (expr.kind == ExprKind::Negate) {
    walk(program, expr.left, role, isInner, precision);
  } else if (isOperator(expr.kind)) {
    const Role inside = role == Role::Divisor ? Role::InDivisor : role;
    const Role right = role == Role::Exponent || expr.kind == ExprKind::Power ? Role::Exponent
                       : expr.kind == ExprKind::Divide                        ? Role::Divisor
                                                                              : inside;
    precision.dividesInside = precision.dividesInside || (isInner && expr.kind == ExprKind::Divide);
    walk(program, expr.left, inside, true, precision);
    walk(program, expr.right, right, true, precision);
    if (expr.kind == ExprKind::Power && precision.dmax > 0 &&
        dividesOrRaises(program, expr.right)) {
      precision.floating = true;
    }
  }
}

class Calculator {
 public:
  /// With `guarded`, a zero divisor sets `failed` in either dialect.
  Calculator(Run& run, const Precision& precision, bool guarded)
      : run_(run),
        dmax_(precision.dmax),
        floating_(run.isIbm && precision.floating),
        limited_(run.isIbm && !precision.floating && !run.isModern()),
        guarded_(guarded) {}

  Tracked failed;
  bool raisesOnly = false;  ///< GnuCOBOL calls 0 ** 0 a size error, and yet stores the result.

  /// No more than `places` decimals of the result are looked at.
  Number evaluate(program::ExprId id, int places = INT32_MAX) {
    const Expr& expr = run_.program.exprs[id];
    if (expr.kind == ExprKind::Negate) {
      Number number = evaluate(expr.left, places);
      number.units = -number.units;
      return number;
    }
    if (expr.kind == ExprKind::Function) {
      return numberOf(run_, callFunction(run_, expr, {.dmax = dmax_, .floating = floating_}));
    }
    Number number = isOperator(expr.kind) ? evaluate(expr.left) : numberOf(run_, id);
    if (isOperator(expr.kind)) number = apply(expr.kind, number, evaluate(expr.right), places);
    if (!run_.isIbm) gnucobol::checkResult(run_, expr, number);
    return number;
  }

  Number apply(ExprKind kind, const Number& a, const Number& b, int places = INT32_MAX) {
    Number result = kind == ExprKind::Divide     ? divide(a, b, places)
                    : kind == ExprKind::Power    ? power(a, b)
                    : kind == ExprKind::Multiply ? multiply(a, b)
                                                 : add(a, b, kind == ExprKind::Subtract);
    result.inexact = result.inexact || a.inexact || b.inexact || floating_;
    if (limited_) return carry(std::move(result));
    constexpr int mostPlaces = 150;
    if (result.scale > mostPlaces)
      result = {cutTo(result, mostPlaces), mostPlaces, 0, result.inexact};
    return result;
  }

 private:
  static Number add(const Number& a, const Number& b, bool subtracts) {
    const int scale = std::max(a.scale, b.scale);
    const Tracked left = cutTo(a, scale);
    const Tracked right = cutTo(b, scale);
    return {subtracts ? left - right : left + right, scale,
            std::max(a.integerPlaces, b.integerPlaces) + 1};
  }

  static Number multiply(const Number& a, const Number& b) {
    return {a.units * b.units, a.scale + b.scale, a.integerPlaces + b.integerPlaces};
  }

  Number divide(const Number& a, const Number& b, int places) {
    const int natural =
        run_.isIbm ? std::max(a.scale, 0) - std::max(b.scale, 0) : a.scale - b.scale;
    const bool isExact = !a.inexact && !b.inexact && !floating_;
    int scale = limited_ ? std::max(natural, dmax_) : std::max(natural, 0) + quotientPlaces;
    // A last quotient is stored the same with any further places, and they show what is dropped.
    if (isExact && places != INT32_MAX) scale = limited_ ? places : std::min(scale, places);
    const int integerPlaces = a.integerPlaces + std::max(b.scale, 0);
    if (refuses(equal(b.units, 0))) return {0, scale, integerPlaces};
    const int shift = scale + b.scale - a.scale;
    return {shift >= 0 ? a.units * Integer::powerOfTen(shift) / b.units
                       : a.units / (b.units * Integer::powerOfTen(-shift)),
            scale, integerPlaces};
  }

  /// Whether the operation has no result.
  bool refuses(const Tracked& zeroDivisor) {
    failed = either(failed, zeroDivisor);
    if (guarded_ || !run_.decide(Assumption::Safe, zeroDivisor)) return zeroDivisor.isTrue();
    if (run_.isIbm) run_.abend(Hazard::ZeroDivisor, "S0CB");
    run_.note(Hazard::ZeroDivisor);
    return true;
  }

  Number power(const Number& base, const Number& exponent) {
    const Decimal times = exponent.value().trimmed();
    if (times.scale > 0 || (exponent.scale > 0 && exponent.units.isSymbolic())) {
      return fractionalPower(base, exponent);
    }
    const int64_t count = run_.pin(cutTo(exponent, 0));
    if (count <= 0 && base.units.value.isZero() && !run_.isIbm) {
      raisesOnly = raisesOnly || count == 0;
      return {count == 0 ? 1 : 0, 0, 1};
    }
    if (count <= 0 && base.units.value.isZero() && (count < 0 || guarded_)) {
      refuses(1);
      return {};
    }
    const Decimal shortest = base.value().trimmed();
    if (std::abs(count) > 100'000 ||
        (shortest.units.digitCount() - shortest.scale - 1) * std::abs(count) > longestNumber / 3) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    Number result = integerPower(base, std::abs(count));
    if (limited_ && result.scale > dmax_)
      result = {cutTo(result, dmax_), dmax_, result.integerPlaces};
    return count < 0 ? divide({1, 0, 1}, result, INT32_MAX) : result;
  }

  /// IBM multiplies again and again. Where all places are kept, squaring gives the same sooner.
  Number integerPower(const Number& base, int64_t count) {
    if (count == 0) return {1, 0, 1};
    if (limited_) {
      Number result = base;
      while (--count > 0) result = apply(ExprKind::Multiply, result, base);
      return result;
    }
    if (count == 1) return base;
    const Number half = integerPower(base, count / 2);
    const Number square = apply(ExprKind::Multiply, half, half);
    if (square.units.value.digitCount() > longestNumber) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    return count % 2 == 0 ? square : apply(ExprKind::Multiply, square, base);
  }

  Number fractionalPower(const Number& base, const Number& exponent) {
    constexpr int places = 30;
    const auto raise = [baseScale = base.scale, exponentScale = exponent.scale](const Integer& a,
                                                                                const Integer& b) {
      return realPower({a, baseScale}, {b, exponentScale});
    };
    const auto value = raise(base.units.value, exponent.units.value);
    run_.decide(Assumption::Safe, less(base.units, 0));
    if (!value) run_.undefined(Hazard::OutsideDomain, "the power has no real value");
    const std::array operands{base.units, exponent.units};
    Tracked units = opaque(value->cutTo(places).units, operands, base.scale * 4096 + exponent.scale,
                           [raise](std::span<const Integer> all) {
                             return raise(all[0], all[1]).value_or(Decimal()).cutTo(places).units;
                           });
    const bool isExact = !run_.isIbm && (base.units.value.isZero() || base.value() == Decimal{1} ||
                                         exponent.value().trimmed().scale <= 0);
    return {std::move(units), places, 18, !isExact};
  }

  /// IBM carries at most 30 digits, or 31 under ARITH(EXTEND).
  Number carry(Number number) {
    const int most = run_.dialect().arith == storage::Arith::Extend ? 31 : 30;
    const int decimals = std::max(number.scale, 0);
    if (number.integerPlaces + decimals <= most) return number;
    const int kept = decimals <= dmax_ ? decimals : std::max(most - number.integerPlaces, dmax_);
    number = {cutTo(number, kept), kept, most - kept};
    const Integer& limit = Integer::powerOfTen(most);
    if (!run_.decide(Assumption::Safe, within(number.units, 1 - limit, limit - 1)) &&
        !run_.doubt(Hazard::LostDigits)) {
      number.units = number.units % limit;
    }
    return number;
  }

  Run& run_;
  int dmax_;
  bool floating_;
  bool limited_;
  bool guarded_;
};

/// Sets `widest` to the decimals that the receivers need, with one more for ROUNDED.
Precision precisionOf(const Run& run, const program::Compute& operation, int& widest) {
  Precision precision;
  for (const program::Receiver& receiver : operation.receivers) {
    const storage::Format& format = run.program.formatOf(receiver.place);
    precision.floating = precision.floating || format.category == storage::Category::Float;
    widest = std::max(widest, format.scale + (receiver.rounded ? 1 : 0));
  }
  precision.dmax = precision.dmaxWithoutDivisors = widest;
  if (run.isIbm) addPrecision(run, operation.value, precision);
  return precision;
}

/// The manuals leave open whether the operands of a compound divisor count toward dmax, and whether
/// ROUNDED adds its place when an operand sets dmax. Returns the value by the first reading that
/// gives another result.
std::optional<Number> otherReading(Run& run, const program::Compute& operation,
                                   const Precision& precision, const Number& value, int widest) {
  const program::Receiver& receiver = operation.receivers.front();
  const int scale = run.program.formatOf(receiver.place).scale;
  const auto result = [&](const Number& number) {
    return receiver.rounded ? number.value().roundedTo(scale) : number.value().cutTo(scale);
  };
  const bool operandSetsDmax = receiver.rounded && precision.dmax >= widest;
  Precision operands;
  addPrecision(run, operation.value, operands);
  const RunOptions watched = std::exchange(run.options, {});
  std::optional<Number> other;
  for (const int dmax :
       {precision.dmaxWithoutDivisors,
        operandSetsDmax ? std::max(precision.dmax, operands.dmax + 1) : precision.dmax}) {
    if (dmax == precision.dmax || other) continue;
    Calculator calculator(run, {.dmax = dmax}, true);
    Number candidate = calculator.evaluate(operation.value);
    if (calculator.failed.isTrue() || result(candidate) != result(value))
      other = std::move(candidate);
  }
  run.options = watched;
  return other;
}

void divideWithRemainder(Run& run, const program::Compute& operation, Calculator& calculator) {
  const Expr& division = run.program.exprs[operation.value];
  const Number dividend = calculator.evaluate(division.left);
  const Number divisor = calculator.evaluate(division.right);
  const Number quotient =
      calculator.apply(ExprKind::Divide, dividend, divisor,
                       run.program.formatOf(operation.receivers.front().place).scale + 1);
  run.raised = calculator.failed;
  if (calculator.failed.isTrue()) return;
  const program::Receiver& receiver = operation.receivers.front();
  const Ref to = resolve(run, receiver.place);
  const Tracked tooLarge = store(run, quotient, to, {0, receiver.rounded, operation.guarded});
  run.raised = either(run.raised, tooLarge);
  if (run.isIbm && operation.guarded && tooLarge.isTrue()) return;
  // The remainder of the quotient as cut to its item's scale, in one term.
  const Number step{divisor.units,
                    divisor.scale + storage::placesForArithmetic(*to.format, run.dialect()).scale};
  const int scale = std::max(dividend.scale, step.scale);
  const Number remainder{cutTo(dividend, scale) % cutTo(step, scale), scale};
  run.raised = either(run.raised, store(run, remainder, resolve(run, operation.remainder),
                                        {1, false, operation.guarded}));
}

}  // namespace

void addPrecision(const Run& run, program::ExprId expr, Precision& precision) {
  walk(run.program, expr, Role::Operand, false, precision);
}

ExprKind operatorOf(Combine combine) {
  switch (combine) {
    case Combine::Add:
      return ExprKind::Add;
    case Combine::Subtract:
      return ExprKind::Subtract;
    case Combine::Multiply:
      return ExprKind::Multiply;
    default:
      return ExprKind::Divide;
  }
}

Number calculate(Run& run, program::ExprId expr, const Precision& precision) {
  Calculator calculator(run, precision, false);
  Number number = calculator.evaluate(expr);
  if (calculator.failed.isTrue()) run.undefined(Hazard::OutsideDomain, "a divisor is zero");
  return number;
}

void perform(Run& run, const program::Compute& operation) {
  if (run.options.journal == nullptr && performOnWords(run, operation)) return;
  int widest = 0;
  const Precision precision = precisionOf(run, operation, widest);
  Calculator calculator(run, precision, operation.guarded);
  if (operation.remainder) return divideWithRemainder(run, operation, calculator);

  // One further place decides a store. More are needed to tell a tie, and to show the arithmetic.
  const bool isWatched = run.options.observer != nullptr || run.options.journal != nullptr;
  const int places = precision.floating ? INT32_MAX : widest + (isWatched ? 8 : 1);
  const bool replaces = std::ranges::all_of(
      operation.receivers,
      [](const program::Receiver& receiver) { return receiver.combine == Combine::Replace; });
  Number value = calculator.evaluate(operation.value, replaces ? places : INT32_MAX);
  const Tracked failed = calculator.failed;
  if (precision.dividesInside && !precision.floating && !failed.isTrue() && !run.isModern()) {
    auto other = otherReading(run, operation, precision, value, widest);
    if (other && run.doubt(Hazard::UnverifiedRule)) value = std::move(*other);
  }
  value.inexact = value.inexact || (run.isIbm && precision.floating);

  Tracked raised = operation.keepsRaised ? either(run.raised, failed) : failed;
  if (calculator.raisesOnly) raised = 1;
  for (uint32_t at = 0; at < operation.receivers.size() && !failed.isTrue(); ++at) {
    const program::Receiver& receiver = operation.receivers[at];
    const Ref to = resolve(run, receiver.place);
    const Storing how{at, receiver.rounded, operation.guarded};
    if (receiver.combine == Combine::Replace) {
      const Tracked sizeError = store(run, value, to, how);
      if (operation.guarded) raised = either(raised, sizeError);
      continue;
    }
    calculator.failed = 0;
    const Number operand =
        run.isIbm ? value : gnucobol::badAddend(run, operation, receiver).value_or(value);
    Operand old = operandOf(to);
    old.keepsSign = !run.isIbm && gnucobol::isPlainSum(run, operation, receiver);
    const Number result =
        calculator.apply(operatorOf(receiver.combine), numberOf(run, old), operand, places);
    if (!run.isIbm && gnucobol::storeUncheckedSum(run, operation, receiver, to, operand, result)) {
      continue;
    }
    const Tracked sizeError = calculator.failed.isTrue() ? Tracked(0) : store(run, result, to, how);
    if (operation.guarded) raised = either(raised, either(calculator.failed, sizeError));
  }
  run.raised = std::move(raised);
}

}  // namespace cobeq::machine
