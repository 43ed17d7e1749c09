// Reading and writing a numeric item.
#include <algorithm>

#include "interpret/scope.hpp"

namespace cobeq::prove {

NodeId validityOf(Scope& scope, const Location& from, const storage::Format& format) {
  if (!from.hasSize()) return scope.nodes.unknownTruth();
  return scope.look(read(scope, from), viewOf(format).as(Aspect::Validity));
}

NodeId validityAfter(Scope& scope, NodeId valid) {
  return scope.valuesOf(valid).is(1) ? scope.constant(1)
                                     : scope.either(valid, scope.nodes.unknownTruth());
}

bool hasSpareDigit(const Scope& scope, const storage::Format& format) {
  return !scope.isIbm() && format.usage == storage::Usage::Packed && format.digits % 2 == 0;
}

Number readNumber(Scope& scope, const Location& from, const storage::Format& format) {
  const View view = viewOf(format);
  const auto anyNumber = [&] { return scope.nodes.unknown(invalidValues(view, format.size)); };
  if (!from.hasSize() || from.size != format.size) {
    return {anyNumber(), scope.nodes.unknownTruth()};
  }
  Number number{.pieces = read(scope, from)};
  number.units = scope.look(number.pieces, view);
  const bool abends = scope.isIbm() && format.usage == storage::Usage::Packed;
  if (abends || scope.premises.validity == Validity::None) {
    const NodeId valid = scope.look(number.pieces, view.as(Aspect::Validity));
    const bool isValid = scope.valuesOf(valid).is(1);
    scope.mayHalt = scope.mayHalt || (abends && !isValid);
    if (!isValid && scope.premises.validity == Validity::None) {
      // Compiled code can take the same invalid digits for another number at each use.
      number.units = scope.make(Operator::Choose, valid, number.units, anyNumber());
    }
  }
  const ValueSet valid = validValues(view, format.size);
  if (!valid.includes(scope.valuesOf(number.units))) {
    number.stray = scope.nodes.negation(scope.isWithin(number.units, valid.low(), valid.high()));
  }
  return number;
}

void putNumber(Scope& scope, const Location& to, const storage::Format& format, NodeId units,
               NodeId valid, bool mayBeMinusZero) {
  if (!format.isNumeric() || !to.hasSize() || to.size != format.size) return forget(scope, to);
  const View view = viewOf(format);
  write(scope, to,
        {scope.memory.number(view, to.size, units, valid, mayBeMinusZero && format.isSigned)},
        view);
}

void putAnyNumber(Scope& scope, const Location& to, const storage::Format& format, NodeId valid) {
  if (!format.isNumeric()) return forget(scope, to);
  putNumber(scope, to, format, scope.nodes.unknown(validValues(viewOf(format), format.size)), valid,
            true);
}

void punch(Scope& scope, const Location& at, const storage::Format& format, const Number& number) {
  if (number.pieces.empty()) return forget(scope, at);
  const View view = viewOf(format);
  if (scope.valuesOf(scope.look(number.pieces, view.as(Aspect::Preferred))).is(1)) return;
  // A space becomes a zero.
  const NodeId valid = scope.look(number.pieces, view.as(Aspect::Validity));
  const NodeId units = scope.look(number.pieces, view);
  putNumber(scope, at, format, units, validityAfter(scope, valid), true);
}

/// Widened to the item's scale, as IBM's compiler may cut further decimals first.
void noteOffer(Scope& scope, uint32_t receiver, NodeId units, int scale, int scaleOfItem) {
  Offer offer{{scope.at, receiver}};
  if (units) {
    const ValueSet& values = scope.valuesOf(units);
    const Integer& step = Integer::powerOfTen(std::max(scale - scaleOfItem, 0));
    scale = std::min(scale, scaleOfItem);
    offer.bounds = {{floorDivide(values.low(), step), scale},
                    {-floorDivide(-values.high(), step), scale}};
  }
  scope.offers.push_back(std::move(offer));
}

}  // namespace cobeq::prove
