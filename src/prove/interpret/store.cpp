// Reading a number, and storing one: align the point, cut or round, drop the sign and high digits.
#include <algorithm>

#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

/// Widened to the item's scale, as IBM's compiler may cut further decimals first.
std::optional<Bounds> boundsOf(const Scope& scope, const Number& value, int scale) {
  if (!value.units) return std::nullopt;
  const ValueSet& values = scope.valuesOf(value.units);
  const Integer low = values.low() - value.spillBelow;
  const Integer high = values.high() + value.spillAbove;
  if (value.scale <= scale) return Bounds{{low, value.scale}, {high, value.scale}};
  const Integer& step = Integer::powerOfTen(value.scale - scale);
  return Bounds{{floorDivide(low, step), scale}, {-floorDivide(-high, step), scale}};
}

NodeId roundTo(Scope& scope, const Number& value, int scale) {
  if (value.isExact && value.scale <= scale) return cutTo(scope, value, scale).units;
  const NodeId units = cutTo(scope, value, scale + 1).units;
  const NodeId isNegative = scope.make(Operator::Less, units, 0);
  const NodeId down = scope.constant(-5);
  const NodeId half = scope.make(Operator::Choose, isNegative, down, scope.constant(5));
  return scope.make(Operator::Divide, scope.make(Operator::Add, units, half), 10);
}

NodeId magnitudeOf(Scope& scope, NodeId units) {
  const ValueSet values = scope.valuesOf(units);
  if (values.low() >= 0) return units;
  const NodeId negated = scope.make(Operator::Subtract, scope.constant(0), units);
  const NodeId isNegative = scope.make(Operator::Less, units, 0);
  const NodeId either = scope.make(Operator::Choose, isNegative, negated, units);
  return scope.nodes.restricted(either, scope.valuesOf(either) & ValueSet(0, values.magnitude()));
}

void put(Scope& scope, NodeId units, NodeId valid, const Location& to,
         const storage::Format& format, bool mayBeMinusZero) {
  if (!format.isNumeric() || !to.hasSize() || to.size != format.size) return forget(scope, to);
  const View view = viewOf(format);
  write(scope, to,
        {scope.memory.number(view, to.size, units, valid, mayBeMinusZero && format.isSigned)},
        view);
}

/// Compilers differ in what they leave in a binary item that overflows, and so do their options.
void putAnything(Scope& scope, NodeId valid, const Location& to, const storage::Format& format) {
  if (!format.isNumeric()) return forget(scope, to);
  put(scope, scope.nodes.unknown(validValues(viewOf(format), format.size)), valid, to, format,
      true);
}

}  // namespace

NodeId validityOf(Scope& scope, const Location& from, const storage::Format& format) {
  if (!format.isNumeric() || !from.hasSize()) return scope.nodes.unknownTruth();
  return scope.look(read(scope, from), viewOf(format).as(Aspect::Validity));
}

NodeId validityAfter(Scope& scope, const Location& from, const storage::Format& format) {
  const NodeId valid = validityOf(scope, from, format);
  return scope.valuesOf(valid).is(1) ? scope.constant(1)
                                     : scope.either(valid, scope.nodes.unknownTruth());
}

bool hasSpareDigit(const Scope& scope, const storage::Format& format) {
  return !scope.isIbm() && format.usage == storage::Usage::Packed && format.digits % 2 == 0;
}

Number readNumber(Scope& scope, const Location& from, const storage::Format& format) {
  if (!format.isNumeric() || !from.hasSize() || from.size != format.size) return {};
  const View view = viewOf(format);
  NodeId units = scope.look(read(scope, from), view);
  if (scope.isIbm() && format.usage == storage::Usage::Packed &&
      !scope.valuesOf(validityOf(scope, from, format)).is(1)) {
    scope.mayHalt = true;
  }
  // Compiled code can take the same invalid digits for another number at each use.
  const NodeId valid =
      scope.premises.validity == Validity::None ? validityOf(scope, from, format) : NodeId();
  if (valid && !scope.valuesOf(valid).is(1)) {
    units = scope.make(Operator::Choose, valid, units,
                       scope.nodes.unknown(invalidValues(view, from.size)));
  }
  return {.units = units,
          .scale = format.scale,
          .places = std::max(format.digits - format.scale, 0),
          .decimals = std::max(format.scale, 0),
          .exceedsPlaces = scope.valuesOf(units).magnitude() >= Integer::powerOfTen(format.digits)};
}

NodeId store(Scope& scope, const Number& value, const Location& to, const storage::Format& format,
             const Storing& how) {
  if (how.receiver != UINT32_MAX) {
    scope.offers.push_back({{scope.at, how.receiver}, boundsOf(scope, value, format.scale)});
  }
  const NodeId never = scope.constant(0);
  NodeId valid = value.valid ? value.valid : scope.constant(1);
  if (!value.units || !format.isNumeric()) {
    if (how.adds && hasSpareDigit(scope, format)) valid = scope.nodes.unknownTruth();
    const NodeId sizeError = how.guarded ? scope.nodes.unknownTruth() : never;
    scope.when(scope.nodes.negation(sizeError), [&] { putAnything(scope, valid, to, format); });
    return sizeError;
  }
  const bool minus =
      value.mayBeMinusZero || value.spillBelow > 0 || scope.valuesOf(value.units).low() < 0;
  NodeId units =
      how.rounded ? roundTo(scope, value, format.scale) : cutTo(scope, value, format.scale).units;
  // GnuCOBOL's SUBTRACT wraps an unsigned COMP-5 item around.
  if (!format.isSigned && (how.guarded || !format.fillsBytes)) units = magnitudeOf(scope, units);
  const storage::UnitRange stored = storage::storedRange(format);
  if (how.guarded) {
    const bool byPicture = scope.isIbm() && format.usage != storage::Usage::Index;
    const storage::UnitRange range = byPicture ? storage::pictureRange(format) : stored;
    // GnuCOBOL measures the magnitude, so the least value of a binary item is a size error.
    const NodeId fits = scope.isWithin(units, std::max(range.low, -range.high), range.high);
    scope.when(fits, [&] { put(scope, units, valid, to, format, minus); });
    return scope.make(Operator::Not, fits);
  }
  if (format.isBinary()) {
    scope.when(
        scope.isWithin(units, stored.low, stored.high),
        [&] { put(scope, units, valid, to, format, minus); },
        [&] { putAnything(scope, valid, to, format); });
  } else {
    if (how.adds && hasSpareDigit(scope, format) &&
        scope.valuesOf(units).magnitude() > stored.high) {
      valid = scope.nodes.unknownTruth();
    }
    put(scope, scope.make(Operator::Remainder, units, stored.high + 1), valid, to, format, minus);
  }
  return never;
}

}  // namespace cobeq::prove
