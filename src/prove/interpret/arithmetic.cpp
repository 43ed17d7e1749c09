// Arithmetic expressions and verbs. Where the dialects, or the readings of IBM's manuals, keep
// different intermediate digits, only bounds that hold for all of them are kept.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

using program::Combine;
using program::Expr;
using program::ExprId;
using program::ExprKind;

constexpr int mostDigits = 100;
constexpr int ibmDigits = 30;

int mostDecimalsIn(const Scope& scope, ExprId id) {
  if (!id) return 0;
  const Expr& expr = scope.expr(id);
  int most =
      expr.kind == ExprKind::Read ? scope.program.formatOf(expr.place).scale : expr.number.scale;
  most = std::max({most, mostDecimalsIn(scope, expr.left), mostDecimalsIn(scope, expr.right)});
  for (const ExprId argument : expr.arguments) {
    most = std::max(most, mostDecimalsIn(scope, argument));
  }
  return most;
}

Number inexact(Scope& scope, Number number, const ValueSet& bounds) {
  number.units = scope.nodes.unknown(bounds.hull());
  number.isExact = false;
  return number;
}

Number integer(NodeId units, int places) { return {.units = units, .places = places}; }

Number operandOf(Scope& scope, ExprId expr, int mostDecimals);

class Calculator {
 public:
  /// IBM's dmax, the decimals that every intermediate result keeps, is from `least` to `most`.
  Calculator(Scope& scope, int least, int most)
      : failed(scope.constant(0)), scope_(scope), least_(least), most_(std::max(least, most) + 1) {}

  NodeId failed;  ///< A divisor is zero.

  /// If `isLast`, the result is only stored, at no more than `least` decimals.
  Number evaluate(ExprId id, bool isLast = false) {
    const Expr& expr = scope_.expr(id);
    switch (expr.kind) {
      case ExprKind::Number:
        return literal(expr);
      case ExprKind::Zero:
        return integer(scope_.constant(0), 1);
      case ExprKind::Read:
        return readNumber(scope_, locate(scope_, expr.place), scope_.program.formatOf(expr.place));
      case ExprKind::Text:
      case ExprKind::Repeat:
        return {};
      case ExprKind::Function: {
        const Number number = function(expr);
        scope_.mayHalt = scope_.mayHalt || !number.units || expr.function == "INTEGER-OF-DATE";
        return number;
      }
      case ExprKind::Negate: {
        Number number = evaluate(expr.left);
        if (!number.units) return number;
        number.units = scope_.make(Operator::Subtract, scope_.constant(0), number.units);
        return number;
      }
      case ExprKind::Add:
      case ExprKind::Subtract:
      case ExprKind::Multiply:
      case ExprKind::Divide: {
        const Number left = evaluate(expr.left);
        return apply(expr.kind, left, evaluate(expr.right), isLast);
      }
      case ExprKind::Length:
      case ExprKind::Address:
      case ExprKind::Power:
      case ExprKind::Slice:
        break;
    }
    scope_.mayHalt = true;
    mayFail();
    return {};
  }

  Number apply(ExprKind kind, const Number& a, const Number& b, bool isLast) {
    if (kind == ExprKind::Divide) noteDivisor(b);
    if (!a.units || !b.units) return {};
    Number result = kind == ExprKind::Divide     ? divide(a, b, isLast)
                    : kind == ExprKind::Multiply ? multiply(a, b)
                                                 : add(a, b, kind == ExprKind::Subtract);
    if (!result.units || std::abs(result.scale) > mostDigits ||
        valuesOf(result).magnitude() > Integer::powerOfTen(mostDigits)) {
      return {};
    }
    result.exceedsPlaces = a.exceedsPlaces || b.exceedsPlaces;
    if (!a.isExact || !b.isExact) result = inexact(scope_, result, valuesOf(result));
    return scope_.isIbm() ? carry(result, isLast) : result;
  }

 private:
  const ValueSet& valuesOf(const Number& number) const { return scope_.valuesOf(number.units); }
  void mayFail() { failed = scope_.either(failed, scope_.nodes.unknownTruth()); }

  Number literal(const Expr& expr) {
    if (expr.floating) return {};
    return {.units = scope_.constant(expr.number.units),
            .scale = expr.number.scale,
            .places = std::max(
                std::max(expr.digits, expr.number.units.digitCount()) - expr.number.scale, 0),
            .decimals = std::max(expr.number.scale, 0),
            .exceedsPlaces = expr.digits < expr.number.units.digitCount()};
  }

  Number add(const Number& a, const Number& b, bool subtracts) {
    const int scale = std::max(a.scale, b.scale);
    const NodeId left = cutTo(scope_, a, scale).units;
    const NodeId right = cutTo(scope_, b, scale).units;
    return {.units = scope_.make(subtracts ? Operator::Subtract : Operator::Add, left, right),
            .scale = scale,
            .places = std::max(a.places, b.places) + 1,
            .decimals = std::max(a.decimals, b.decimals)};
  }

  Number multiply(const Number& a, const Number& b) {
    return {.units = scope_.make(Operator::Multiply, a.units, b.units),
            .scale = a.scale + b.scale,
            .places = a.places + b.places,
            .decimals = a.decimals + b.decimals};
  }

  void noteDivisor(const Number& divisor) {
    if (divisor.units && divisor.isExact) {
      failed = scope_.either(failed, scope_.make(Operator::Equal, divisor.units, 0));
    } else if (!divisor.units || valuesOf(divisor).contains(0)) {
      mayFail();
    }
  }

  Number divide(const Number& a, const Number& b, bool isLast) {
    if (!b.isExact && valuesOf(b).contains(0)) return {};
    const int shift = least_ + b.scale - a.scale;
    const NodeId dividend =
        scope_.make(Operator::Multiply, a.units, Integer::powerOfTen(std::max(shift, 0)));
    const NodeId divisor =
        scope_.make(Operator::Multiply, b.units, Integer::powerOfTen(std::max(-shift, 0)));
    Number result{.units = scope_.make(Operator::Divide, dividend, divisor),
                  .scale = least_,
                  .spillBelow = valuesOf(a).low() < 0 || valuesOf(b).low() < 0 ? 1 : 0,
                  .spillAbove = 1,
                  .places = a.places + b.decimals,
                  .decimals = std::max(a.decimals, most_)};
    if (isLast && a.isExact && b.isExact) return result;
    const ValueSet bounds(valuesOf(result).low() - std::exchange(result.spillBelow, 0),
                          valuesOf(result).high() + std::exchange(result.spillAbove, 0));
    return inexact(scope_, result, bounds);
  }

  /// Past 30 digits, IBM cuts decimals down to dmax, and then drops high digits.
  Number carry(Number number, bool isLast) {
    if (number.places + number.decimals <= ibmDigits) return number;
    const ValueSet values = valuesOf(number);
    const int keptPlaces = ibmDigits - std::min(number.decimals, most_);
    const int keptDigits = keptPlaces + number.scale;
    if (number.exceedsPlaces || keptDigits < 0 ||
        values.magnitude() >= Integer::powerOfTen(keptDigits)) {
      const ValueSet bounds(values.low() - number.spillBelow, values.high() + number.spillAbove);
      return inexact(scope_, number, bounds | ValueSet(0));
    }
    if (isLast || number.scale <= least_) return number;
    const ValueSet step(Integer::powerOfTen(number.scale - least_));
    const ValueSet cut = prove::apply(Operator::Divide, values.hull(), step, step);
    return inexact(scope_, number, values | prove::apply(Operator::Multiply, cut, step, step));
  }

  Number function(const Expr& expr) {
    const std::string& name = expr.function;
    if (name == "INTEGER-OF-DATE") return integer(scope_.nodes.unknown({0, lastDayNumber}), 31);
    std::vector<Number> arguments;
    int scale = 0;
    int places = 1;
    for (const ExprId argument : expr.arguments) {
      arguments.push_back(operandOf(scope_, argument, most_));
      if (!arguments.back().units || !arguments.back().isExact) return {};
      scale = std::max(scale, arguments.back().scale);
      places = std::max(places, arguments.back().places);
    }
    std::vector<NodeId> units;
    units.reserve(arguments.size());
    for (const Number& argument : arguments) units.push_back(cutTo(scope_, argument, scale).units);
    const NodeId result = units.empty() ? NodeId() : functionOf(name, units, scale);
    if (!result) return {};
    return {.units = result,
            .scale = scale,
            .places = std::max(places, scope_.valuesOf(result).magnitude().digitCount()),
            .decimals = scale};
  }

  NodeId functionOf(const std::string& name, const std::vector<NodeId>& units, int scale) {
    const NodeId first = units.front();
    const NodeId last = units.back();
    const bool isPositive = scope_.valuesOf(first).low() >= 0;
    if (name == "INTEGER-PART" || (name == "INTEGER" && isPositive)) {
      const NodeId one = scope_.constant(Integer::powerOfTen(scale));
      return scope_.make(Operator::Multiply, scope_.make(Operator::Divide, first, one), one);
    }
    if (name == "MOD" || name == "REM") {
      if (scale > 0 || scope_.valuesOf(last).low() <= 0) return {};
      const NodeId rest = scope_.make(Operator::Remainder, first, last);
      if (name == "REM" || isPositive) return rest;
      // IBM cuts the result to the digits of the shorter argument.
      if (scope_.isIbm()) return {};
      return scope_.make(Operator::Remainder, scope_.make(Operator::Add, rest, last), last);
    }
    if (name == "ABS") {
      return extreme(first, scope_.make(Operator::Subtract, scope_.constant(0), first), true);
    }
    if (name != "MAX" && name != "MIN" && name != "SUM") return {};
    NodeId result = first;
    for (size_t at = 1; at < units.size(); ++at) {
      result = name == "SUM" ? scope_.make(Operator::Add, result, units[at])
                             : extreme(result, units[at], name == "MAX");
    }
    return result;
  }

  NodeId extreme(NodeId a, NodeId b, bool isLargest) {
    const auto pick = [&](const Integer& x, const Integer& y) {
      return (x < y) == isLargest ? y : x;
    };
    const ValueSet bounds(pick(scope_.valuesOf(a).low(), scope_.valuesOf(b).low()),
                          pick(scope_.valuesOf(a).high(), scope_.valuesOf(b).high()));
    const NodeId isLess = scope_.make(Operator::Less, a, b);
    const NodeId result =
        scope_.make(Operator::Choose, isLess, isLargest ? b : a, isLargest ? a : b);
    return scope_.nodes.restricted(result, bounds);
  }

  Scope& scope_;
  int least_;
  int most_;
};

/// Outside an arithmetic statement, a zero divisor gives any value.
Number operandOf(Scope& scope, ExprId expr, int mostDecimals) {
  Calculator calculator(scope, 0, mostDecimals);
  const Number number = calculator.evaluate(expr);
  if (scope.valuesOf(calculator.failed).is(0)) return number;
  scope.mayHalt = true;
  return {};
}

/// Stores unless `failed`, and returns whether either that or a size error happens.
NodeId storeUnless(Scope& scope, NodeId failed, const std::function<NodeId()>& storeIt) {
  NodeId sizeError = scope.constant(0);
  scope.when(scope.make(Operator::Not, failed), [&] { sizeError = storeIt(); });
  return scope.nodes.either(failed, sizeError);
}

void noteAbend(Scope& scope, const program::Compute& operation, NodeId failed) {
  scope.mayHalt =
      scope.mayHalt || (scope.isIbm() && !operation.guarded && !scope.valuesOf(failed).is(0));
}

NodeId divideWithRemainder(Scope& scope, const program::Compute& operation,
                           Calculator& calculator) {
  const Expr& division = scope.expr(operation.value);
  const program::Receiver& receiver = operation.receivers.front();
  const storage::Format& format = scope.program.formatOf(receiver.place);
  const storage::Format& restFormat = scope.program.formatOf(operation.remainder);
  const Number dividend = calculator.evaluate(division.left);
  const Number divisor = calculator.evaluate(division.right);
  const Number quotient = calculator.apply(ExprKind::Divide, dividend, divisor, true);
  noteAbend(scope, operation, calculator.failed);
  Number rest;
  if (quotient.units && quotient.isExact && format.isNumeric()) {
    Number step = divisor;
    step.scale += format.scale;
    rest.scale = std::max(dividend.scale, step.scale);
    const NodeId whole = cutTo(scope, dividend, rest.scale).units;
    rest.units = scope.make(Operator::Remainder, whole, cutTo(scope, step, rest.scale).units);
  }
  return storeUnless(scope, calculator.failed, [&] {
    const NodeId tooLarge = store(scope, quotient, locate(scope, receiver.place), format,
                                  {0, receiver.rounded, operation.guarded});
    const NodeId restTooLarge =
        storeUnless(scope, scope.isIbm() ? tooLarge : scope.constant(0), [&] {
          return store(scope, rest, locate(scope, operation.remainder), restFormat,
                       {1, false, operation.guarded});
        });
    return scope.nodes.either(tooLarge, restTooLarge);
  });
}

NodeId storeInReceivers(Scope& scope, const program::Compute& operation, const Number& value,
                        Calculator& calculator) {
  NodeId raised = scope.constant(0);
  for (uint32_t at = 0; at < operation.receivers.size(); ++at) {
    const program::Receiver& receiver = operation.receivers[at];
    const storage::Format& format = scope.program.formatOf(receiver.place);
    const Location to = locate(scope, receiver.place);
    calculator.failed = scope.constant(0);
    Number result = receiver.combine == Combine::Replace
                        ? value
                        : calculator.apply(operatorOf(receiver.combine),
                                           readNumber(scope, to, format), value, true);
    noteAbend(scope, operation, calculator.failed);
    const bool adds = receiver.combine == Combine::Add || receiver.combine == Combine::Subtract;
    // GnuCOBOL writes nothing when it adds zero.
    if (adds && !scope.isIbm()) {
      result.valid = validityAfter(scope, to, format);
      result.mayBeMinusZero = true;
    }
    const NodeId error = storeUnless(scope, calculator.failed, [&] {
      return store(scope, result, to, format, {at, receiver.rounded, operation.guarded, adds});
    });
    raised = scope.nodes.either(raised, error);
  }
  return raised;
}

}  // namespace

Number numberOf(Scope& scope, ExprId expr) {
  return operandOf(scope, expr, mostDecimalsIn(scope, expr));
}

std::pair<Number, Number> relatedNumbers(Scope& scope, ExprId left, ExprId right) {
  const int most = std::max(mostDecimalsIn(scope, left), mostDecimalsIn(scope, right));
  const Number a = operandOf(scope, left, most);
  const Number b = operandOf(scope, right, most);
  if (!a.units || !b.units) return {};
  const int scale = std::max(a.scale, b.scale);
  return {cutTo(scope, a, scale), cutTo(scope, b, scale)};
}

Number cutTo(Scope& scope, Number number, int scale) {
  if (scale == number.scale) return number;
  const bool grows = scale > number.scale;
  number.units = scope.make(grows ? Operator::Multiply : Operator::Divide, number.units,
                            Integer::powerOfTen(std::abs(scale - number.scale)));
  number.scale = scale;
  return number.isExact || !grows ? number : inexact(scope, number, scope.valuesOf(number.units));
}

void perform(Scope& scope, const program::Compute& operation) {
  int widest = 0;
  bool isFloating = false;
  bool replaces = true;
  for (const program::Receiver& receiver : operation.receivers) {
    const storage::Format& format = scope.program.formatOf(receiver.place);
    widest = std::max(widest, format.scale + (receiver.rounded ? 1 : 0));
    isFloating = isFloating || format.category == storage::Category::Float;
    replaces = replaces && receiver.combine == Combine::Replace;
  }
  Calculator calculator(scope, widest, mostDecimalsIn(scope, operation.value));
  NodeId raised;
  if (operation.remainder) {
    raised = divideWithRemainder(scope, operation, calculator);
  } else {
    Number value = calculator.evaluate(operation.value, replaces);
    noteAbend(scope, operation, calculator.failed);
    if (isFloating) value = {};
    raised = storeUnless(scope, calculator.failed,
                         [&] { return storeInReceivers(scope, operation, value, calculator); });
    // GnuCOBOL calls 0 ** 0 a size error, and yet stores the result.
    if (!value.units) raised = scope.nodes.unknownTruth();
  }
  const NodeId earlier = scope.state.raised;
  if (!operation.guarded || (operation.keepsRaised && !earlier)) {
    scope.state.raised = {};
  } else {
    scope.state.raised = operation.keepsRaised ? scope.nodes.either(earlier, raised) : raised;
  }
}

}  // namespace cobeq::prove
