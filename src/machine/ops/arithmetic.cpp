// Arithmetic expressions and verbs, with each dialect's intermediate results.
#include <algorithm>
#include <cstdlib>

#include "cobeq/core/intrinsics.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/int64_fast_path.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Combine;
using program::Expr;
using program::ExprKind;

/// The further decimals that GnuCOBOL gives a quotient, and that stand in for floating point.
constexpr int quotientPlaces = 38;
constexpr int longestNumber = 900;

/// Which operands of a power the compiler knows.
struct Constants {
  bool base = false;
  bool exponent = false;
};

class Calculator {
 public:
  /// With `guarded`, a zero divisor sets `failed` in either dialect.
  Calculator(Run& run, const Precision& precision, bool guarded)
      : run_(run),
        dmax_(precision.dmax),
        floating_(run.isIbm && precision.floating),
        limited_(run.isIbm && !precision.floating && !run.isModern()),
        guarded_(guarded),
        isBinary_(precision.isBinary),
        isExtended_(run.dialect().arith == storage::Arith::Extend),
        form_(isExtended_ ? precision.needs : std::min(precision.needs, FloatForm::Long)) {}

  Tracked failed;
  bool raisesOnly = false;  ///< GnuCOBOL calls 0 ** 0 a size error, and yet stores the result.

  FloatForm form() const { return form_; }

  /// No more than `places` decimals of the result are looked at.
  Number evaluate(program::ExprId id, int places = INT32_MAX) {
    const Expr& expr = run_.program.exprs[id];
    if (expr.kind == ExprKind::Negate) {
      Number number = evaluate(expr.left, places);
      number.units = -number.units;
      if (number.held) number.held = std::make_shared<const HexFloat>(-*number.held);
      return number;
    }
    if (expr.kind == ExprKind::Function) {
      return numberOf(run_, callFunction(run_, expr, {.dmax = dmax_, .floating = floating_}));
    }
    Number number = isOperator(expr.kind) ? evaluate(expr.left) : numberOf(run_, id);
    if (isOperator(expr.kind)) {
      const Number right = evaluate(expr.right);
      if (expr.kind == ExprKind::Power) {
        constants_ = {isConstant(run_.program, expr.left), isConstant(run_.program, expr.right)};
      }
      number = apply(expr.kind, number, right, places);
    }
    if (!run_.isIbm) gnucobol::checkResult(run_, expr, number);
    return number;
  }

  Number apply(ExprKind kind, const Number& a, const Number& b, int places = INT32_MAX) {
    const bool wasFailed = failed.isTrue();
    Number result = kind == ExprKind::Divide     ? divide(a, b, places)
                    : kind == ExprKind::Power    ? power(a, b)
                    : kind == ExprKind::Multiply ? multiply(a, b)
                                                 : add(a, b, kind == ExprKind::Subtract);
    result.inexact = result.inexact || a.inexact || b.inexact;
    if (limited_) return carry(std::move(result));
    result = shortened(std::move(result));
    if (floating_ && !wasFailed && !failed.isTrue()) {
      hold(run_, result, applyToFloats(kind, floatOf(a, form_), floatOf(b, form_), result));
    }
    return result;
  }

 private:
  static Number shortened(Number number) {
    constexpr int mostPlaces = 150;
    if (number.scale <= mostPlaces) return number;
    return {cutTo(number, mostPlaces), mostPlaces, 0, number.inexact};
  }

  HexFloat applyToFloats(ExprKind kind, const HexFloat& a, const HexFloat& b, const Number& exact) {
    if (kind == ExprKind::Power) return floatPower(a, b, exact.value());
    if (kind == ExprKind::Multiply) return a * b;
    if (kind != ExprKind::Divide) return a + (kind == ExprKind::Subtract ? -b : b);
    if (b.fraction.isZero()) run_.undefined(Hazard::OutsideDomain, "the divisor is too small");
    if (b.error >= std::abs(b.toDouble())) run_.restOn(Hazard::FloatEdge);
    return a / b;
  }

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
    if (run_.isIbm) {
      // CICS calls them all ASRA.
      if (!run_.isUnderCics) run_.restOn(Hazard::AbendCode);
      run_.abend(Hazard::ZeroDivisor, floating_ ? "S0CF" : isBinary_ ? "S0C9" : "S0CB");
    }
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
    if (count <= 0 && run_.isIbm && run_.decide(Assumption::Safe, equal(base.units, 0))) {
      if (guarded_ || count < 0) return withoutPower();
    }
    const Decimal shortest = base.value().trimmed();
    if (std::abs(count) > 100'000 ||
        (shortest.units.digitCount() - shortest.scale - 1) * std::abs(count) > longestNumber / 3) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    Number result = integerPower(base, std::abs(count));
    if (limited_) result = carryPower(base, std::move(result), std::abs(count));
    if (count < 0 && !limited_ && result.units.value.isZero()) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    return count < 0 ? divide({1, 0, 1}, result, INT32_MAX) : result;
  }

  /// A power that is a size error. Without the phrase, that of zero ends the run with IGZ0050S.
  Number withoutPower() {
    if (!guarded_) run_.abend(Hazard::ZeroDivisor, "U4038");
    failed = 1;
    return {};
  }

  /// A constant exponent keeps all the places, if there are few enough. Any other power is worked
  /// out far more precisely than it is carried, and so is cut once.
  Number carryPower(const Number& base, Number power, int64_t count) {
    const int most = isExtended_ ? 31 : 30;
    const int baseDigits = base.integerPlaces + std::max(base.scale, 0);
    const int64_t decimals = std::max(base.scale, 0) * count;
    const int64_t integers = constants_.base || count == 0
                                 ? power.value().cutTo(0).units.digitCount()
                                 : base.integerPlaces * count;
    const bool fillsAll = integers + decimals == most &&
                          ((!isExtended_ && baseDigits % 2 == 1) || (count == 1 && decimals == 0));
    if (constants_.exponent && (integers + decimals < most || fillsAll)) {
      power.integerPlaces = static_cast<int>(integers);
      return power;
    }
    return carry({cutTo(power, dmax_), dmax_, most + 1});
  }

  Number integerPower(const Number& base, int64_t count) {
    if (count == 0) return {1, 0, 1};
    if (count == 1) return {base.units, base.scale, base.integerPlaces};
    const Number half = integerPower(base, count / 2);
    const Number square = shortened(multiply(half, half));
    if (square.units.value.digitCount() > longestNumber) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    return count % 2 == 0 ? square : shortened(multiply(square, base));
  }

  Number fractionalPower(Number base, const Number& exponent) {
    constexpr int places = 30;
    const bool isWhole = exponent.value().trimmed().scale <= 0;
    if (run_.decide(Assumption::Safe, less(base.units, 0)) && run_.isIbm && !isWhole) {
      if (guarded_) return withoutPower();
      run_.note(Hazard::SignLost);
      base.units = -base.units;
    }
    if (run_.isIbm && base.units.value.isZero() &&
        (exponent.units.value < 0 || (guarded_ && exponent.units.value.isZero()))) {
      run_.decide(Assumption::Safe, equal(base.units, 0));
      return withoutPower();
    }
    const auto raise = [baseScale = base.scale, exponentScale = exponent.scale](const Integer& a,
                                                                                const Integer& b) {
      return core::realPower({a, baseScale}, {b, exponentScale});
    };
    const auto value = raise(base.units.value, exponent.units.value);
    if (!value) run_.undefined(Hazard::OutsideDomain, "the power has no real value");
    const std::array operands{base.units, exponent.units};
    Tracked units = opaque(value->cutTo(places).units, operands, base.scale * 4096 + exponent.scale,
                           [raise](std::span<const Integer> all) {
                             return raise(all[0], all[1]).value_or(Decimal()).cutTo(places).units;
                           });
    const bool isExact =
        !run_.isIbm && (base.units.value.isZero() || base.value() == Decimal{1} || isWhole);
    return {std::move(units), places, 18, !isExact};
  }

  /// IBM carries at most 30 digits, or 31 under ARITH(EXTEND).
  Number carry(Number number) {
    const int most = isExtended_ ? 31 : 30;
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
  bool isBinary_;
  bool isExtended_;
  FloatForm form_;
  Constants constants_;  ///< Of the power that is being applied.
};

/// The manuals leave open whether the operands of a compound divisor count toward dmax, and whether
/// ROUNDED adds its place when an operand sets dmax. Returns the value by the first reading that
/// gives another result.
std::optional<Number> otherReading(Run& run, const program::Compute& operation,
                                   const Precision& precision, const Number& value, int widest) {
  const program::Receiver& receiver = operation.receivers.front();
  const int scale = run.program.formatOf(receiver.place).scale;
  const auto result = [&](const Decimal& number) {
    return receiver.rounded ? number.roundedTo(scale) : number.cutTo(scale);
  };
  const bool operandSetsDmax = receiver.rounded && precision.dmax >= widest;
  Precision operands;
  addPrecision(run.program, operation.value, operands);
  for (const int dmax :
       {precision.dmaxWithoutDivisors,
        operandSetsDmax ? std::max(precision.dmax, operands.dmax + 1) : precision.dmax}) {
    if (dmax == precision.dmax) continue;
    const std::optional<Decimal> other = valueUnder(run, operation.value, {.dmax = dmax});
    if (!other) return Number();
    if (result(*other) != result(value.value())) return Number{other->units, other->scale};
  }
  return std::nullopt;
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

Number calculate(Run& run, program::ExprId expr, const Precision& precision) {
  Calculator calculator(run, precision, false);
  Number number = calculator.evaluate(expr);
  if (calculator.failed.isTrue()) run.undefined(Hazard::OutsideDomain, "a divisor is zero");
  return number;
}

std::optional<Decimal> valueUnder(Run& run, program::ExprId expr, const Precision& precision) {
  const RunOptions watched = std::exchange(run.options, {});
  Calculator calculator(run, precision, true);
  const Decimal value = calculator.evaluate(expr).value();
  run.options = watched;
  return calculator.failed.isTrue() ? std::nullopt : std::optional(value);
}

void perform(Run& run, const program::Compute& operation) {
  if (run.options.journal == nullptr && performOnWords(run, operation)) return;
  int widest = 0;
  const Precision precision = core::precisionOf(run.program, operation, widest);
  Calculator calculator(run, precision, operation.guarded);
  if (operation.remainder) return divideWithRemainder(run, operation, calculator);

  // One further place decides a store. More are needed to tell a tie, and to show the arithmetic.
  const bool isWatched = run.options.observer != nullptr || run.options.journal != nullptr;
  const int places = precision.floating ? INT32_MAX : widest + (isWatched ? 8 : 1);
  const bool replaces = std::ranges::all_of(
      operation.receivers,
      [](const program::Receiver& receiver) { return receiver.combine == Combine::Replace; });
  Number value = calculator.evaluate(operation.value, replaces ? places : INT32_MAX);
  if (run.isIbm && precision.floating) hold(run, value, floatOf(value, calculator.form()));
  const Tracked failed = calculator.failed;
  if (run.isIbm && (precision.dividesInside || precision.raises) && !precision.floating &&
      !failed.isTrue() && !run.isModern()) {
    auto other = otherReading(run, operation, precision, value, widest);
    if (other && run.doubt(Hazard::UnverifiedRule)) value = std::move(*other);
  }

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
