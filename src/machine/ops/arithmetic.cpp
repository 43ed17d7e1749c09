// Arithmetic expressions and verbs, on any operands: floats, invalid digits and any power.
#include <algorithm>
#include <cstdlib>

#include "cobeq/core/gnucobol.hpp"
#include "cobeq/core/intrinsics.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Combine;
using program::Expr;
using program::ExprKind;

using core::allPlaces;
using core::isOperator;

constexpr int longestNumber = 900;

class Calculator {
 public:
  /// With `guarded`, a zero divisor sets `failed` in either dialect.
  Calculator(Run& run, const Precision& precision, bool guarded)
      : run_(run),
        rules_(run),
        precision_(precision),
        floating_(run.isIbm && precision.floating),
        guarded_(guarded),
        intermediates_(run.dialect(), precision.dmax,
                       run.isIbm && !precision.floating && !run.isModern(), rules_),
        form_(run.dialect().arith == storage::Arith::Extend
                  ? precision.needs
                  : std::min(precision.needs, FloatForm::Long)) {}

  Tracked failed;
  bool raisesOnly = false;  ///< GnuCOBOL calls 0 ** 0 a size error, and yet stores the result.

  FloatForm form() const { return form_; }

  /// No more than `places` decimals of the result are looked at.
  Number evaluate(program::ExprId id, int places = allPlaces) {
    const Expr& expr = run_.program.exprs[id];
    if (expr.kind == ExprKind::Negate) {
      Number number = evaluate(expr.left, places);
      number.units = -number.units;
      if (number.held) number.held = std::make_shared<const HexFloat>(-*number.held);
      return number;
    }
    if (expr.kind == ExprKind::Function) {
      return numberOf(run_,
                      callFunction(run_, expr, {.dmax = precision_.dmax, .floating = floating_}));
    }
    Number number = isOperator(expr.kind) ? evaluate(expr.left) : numberOf(run_, id);
    if (isOperator(expr.kind)) {
      const Number right = evaluate(expr.right);
      if (expr.kind == ExprKind::Power) {
        known_ = {core::isConstant(run_.program, expr.left),
                  core::isConstant(run_.program, expr.right)};
      }
      number = apply(expr.kind, number, right, places);
    }
    if (!run_.isIbm) gnucobol::checkResult(run_, expr, number);
    return number;
  }

  Number apply(ExprKind kind, const Number& a, const Number& b, int places = allPlaces) {
    const bool wasFailed = failed.isTrue();
    Number result = kind == ExprKind::Divide  ? divide(a, b, places)
                    : kind == ExprKind::Power ? power(a, b)
                                              : core::exactResult(kind, a, b);
    result.inexact = result.inexact || a.inexact || b.inexact;
    if (intermediates_.isTooLong(result))
      result = {intermediates_.carried(result), result.inexact && !intermediates_.isLimited()};
    if (floating_ && !wasFailed && !failed.isTrue()) {
      hold(run_, result, applyToFloats(kind, floatOf(a, form_), floatOf(b, form_), result));
    }
    return result;
  }

 private:
  HexFloat applyToFloats(ExprKind kind, const HexFloat& a, const HexFloat& b, const Number& exact) {
    if (kind == ExprKind::Power) return floatPower(a, b, exact.value());
    if (kind == ExprKind::Multiply) return a * b;
    if (kind != ExprKind::Divide) return a + (kind == ExprKind::Subtract ? -b : b);
    if (b.fraction.isZero()) run_.undefined(Hazard::OutsideDomain, "the divisor is too small");
    if (b.error >= std::abs(b.toDouble())) run_.restOn(Hazard::FloatEdge);
    return a / b;
  }

  Number divide(const Number& a, const Number& b, int places) {
    const bool isExact = !a.inexact && !b.inexact && !floating_;
    const int scale = intermediates_.scaleOfQuotient(a, b, isExact ? places : allPlaces);
    if (refuses(equal(b.units, 0))) return core::quotientOf(a, {0, b.scale}, scale);
    return core::quotientOf(a, b, scale);
  }

  /// Whether the operation has no result.
  bool refuses(const Tracked& zeroDivisor) {
    failed = either(failed, zeroDivisor);
    if (!guarded_ && rules_.guard(core::Loss::ZeroDivisor, zeroDivisor).isTrue() && run_.isIbm) {
      // CICS calls them all ASRA.
      if (!run_.isUnderCics) run_.restOn(Hazard::AbendCode);
      run_.abend(Hazard::ZeroDivisor, std::string(core::zeroDivisorAbend(precision_)));
    }
    return zeroDivisor.isTrue();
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
    core::Fixed result = core::integerPower(base, std::abs(count), [&](const core::Fixed& square) {
      if (square.units.value.digitCount() > longestNumber)
        run_.undefined(Hazard::OutsideDomain, "the power is too large");
    });
    if (intermediates_.isLimited()) {
      result = intermediates_.carriedPower(base, std::move(result), std::abs(count), known_);
    } else if (count < 0 && result.units.value.isZero()) {
      run_.undefined(Hazard::OutsideDomain, "the power is too large");
    }
    return count < 0 ? divide({1, 0, 1}, result, allPlaces) : result;
  }

  /// A power that is a size error. Without the phrase, that of zero ends the run with IGZ0050S.
  Number withoutPower() {
    if (!guarded_) run_.abend(Hazard::ZeroDivisor, "U4038");
    failed = 1;
    return {};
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

  Run& run_;
  RunRules rules_;
  Precision precision_;
  bool floating_;
  bool guarded_;
  core::Intermediates intermediates_;
  FloatForm form_;
  core::KnownOperands known_;  ///< Of the power that is being applied.
};

/// The value by the first other reading of IBM's manuals that gives another result.
std::optional<Number> otherReading(Run& run, const program::Compute& operation,
                                   const Number& value) {
  const program::Receiver& receiver = operation.receivers.front();
  const int scale = run.program.formatOf(receiver.place).scale;
  const auto result = [&](const Decimal& number) {
    return receiver.rounded ? number.roundedTo(scale) : number.cutTo(scale);
  };
  for (const int dmax : core::otherDmaxes(run.program, operation)) {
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
  const Number quotient = calculator.apply(
      ExprKind::Divide, dividend, divisor,
      run.program.formatOf(operation.receivers.front().place).scale + core::decidingPlaces);
  run.raised = calculator.failed;
  if (calculator.failed.isTrue()) return;
  const program::Receiver& receiver = operation.receivers.front();
  const Ref to = resolve(run, receiver.place);
  const Tracked tooLarge = store(run, quotient, to, {0, receiver.rounded, operation.guarded});
  run.raised = either(run.raised, tooLarge);
  if (run.isIbm && operation.guarded && tooLarge.isTrue()) return;
  const Number remainder =
      core::remainderOf(dividend, divisor, core::placesOf(*to.format, run.dialect(), {}).scale);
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
  int widest = 0;
  const Precision precision = core::precisionOf(run.program, operation, widest);
  Calculator calculator(run, precision, operation.guarded);
  if (operation.remainder) return divideWithRemainder(run, operation, calculator);

  const bool isWatched = run.options.observer != nullptr || run.options.journal != nullptr;
  const int places = precision.floating
                         ? allPlaces
                         : widest + (isWatched ? core::shownPlaces : core::decidingPlaces);
  const bool replaces = std::ranges::all_of(
      operation.receivers,
      [](const program::Receiver& receiver) { return receiver.combine == Combine::Replace; });
  Number value = calculator.evaluate(operation.value, replaces ? places : allPlaces);
  if (run.isIbm && precision.floating) hold(run, value, floatOf(value, calculator.form()));
  const Tracked failed = calculator.failed;
  if (run.isIbm && (precision.dividesInside || precision.raises) && !precision.floating &&
      !failed.isTrue() && !run.isModern()) {
    auto other = otherReading(run, operation, value);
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
    old.keepsSign = !run.isIbm && core::gnucobol::isPlainSum(run.program, operation, receiver);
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
