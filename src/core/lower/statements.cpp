// Lowers the statements that store: MOVE, INITIALIZE's fill, and the arithmetic verbs.
#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "lower/lowering.hpp"

namespace cobeq::core {
namespace {

/// One store, which is left out where `when` is false.
class Storer : Guarding {
 public:
  Storer(Lowering& lowering, const Value& to, const Storing& how, Tracked when = 1)
      : lowering_(lowering),
        builder_(lowering.builder),
        format_(*to.format),
        to_(to.text->step),
        how_(how),
        when_(std::move(when)),
        scale_(placesOf(format_, lowering.dialect, how).scale) {
    refuseIf(!format_.isNumeric() && format_.category != storage::Category::NumericEdited);
    refuseIf(!lowering.isIbm && !gnucobol::faultOfItem(format_).empty());
  }

  /// Returns whether there is a size error. With `keepsMinus`, the value stays negative if all its
  /// digits are cut.
  Tracked store(const Quantity& value, const Tracked& keepsMinus = 0) {
    const Tracked scaled = how_.rounded ? roundTo(value, scale_) : cutTo(value, scale_);
    offer(value.shown.value_or(value), scaled, when_);
    const Fitted fitted = fit(scaled, format_, lowering_.dialect, how_, *this);
    if (!lowering_.isIbm && !gnucobol::faultOfOverflow(format_, how_.guarded).empty())
      lowering_.require(negation(both(when_, fitted.tooMany)));
    if (how_.guarded) when_ = both(when_, negation(fitted.sizeError));
    if (how_.guarded && storage::pictureRange(format_).high > storage::storedRange(format_).high)
      lowering_.require(negation(both(when_, fitted.tooMany)));

    const Tracked isNegative = less(scaled, 0);
    Tracked isMinusZero;
    if (hasMinusZero(format_)) {
      isMinusZero = guard(
          Loss::MinusZero,
          both(either(keepsMinus, both(fitted.overflows, isNegative)), equal(fitted.units, 0)));
    }
    if (!keepsMinusZero(format_, lowering_.dialect)) isMinusZero = 0;
    if (format_.isNumeric()) {
      put(fitted.units, isMinusZero);
    } else {
      edit(how_.isMove ? Fixed(value) : Fixed{fitted.units, scale_}, fitted.units,
           either(isMinusZero, format_.isSigned ? less(fitted.units, 0) : 0));
    }
    return fitted.sizeError;
  }

  /// GnuCOBOL's plain sum into an item that it wraps around in.
  void wrap(const Fixed& sum) {
    const storage::UnitRange range = storage::storedRange(format_);
    const Tracked isBelow = less(sum.units, range.low);
    const Tracked isAbove = less(range.high, sum.units);
    const Tracked losesSign = format_.isSigned ? 0 : guard(Loss::Sign, isBelow);
    const Tracked isOutside = either(
        losesSign, guard(Loss::HighDigits, format_.isSigned ? either(isBelow, isAbove) : isAbove));
    offer(sum, sum.units, negation(isOutside));
    put(choose(isOutside, keepLowBytes(format_, sum.units), sum.units), 0);
  }

 private:
  Tracked guard(Loss loss, const Tracked& truth) override {
    return lowering_.guard(loss, both(when_, truth));
  }

  void offer(const Fixed& exact, const Tracked& units, const Tracked& when) {
    builder_.add(Offer{how_.receiver, &format_, builder_.stepOf(exact.units), exact.scale,
                       builder_.stepOf(units), builder_.conditionOf(when)});
  }

  void put(const Tracked& units, const Tracked& isMinusZero) {
    builder_.add(Put{to_, &format_, builder_.stepOf(units),
                     isNever(isMinusZero) ? StepId() : builder_.stepOf(isMinusZero),
                     builder_.conditionOf(when_)});
  }

  void edit(const Fixed& shown, const Tracked& units, const Tracked& isNegative) {
    builder_.add(Edit{to_, &format_, builder_.stepOf(shown.units), shown.scale,
                      builder_.stepOf(isNegative), builder_.conditionOf(when_),
                      scale_ == format_.scale ? builder_.stepOf(units) : StepId()});
  }

  Lowering& lowering_;
  Builder& builder_;
  const storage::Format& format_;
  StepId to_;
  Storing how_;
  Tracked when_;
  int scale_;
};

void copy(Lowering& lowering, const TextValue& from, const Value& to, bool isPlain = false) {
  const bool justified = !isPlain && to.format->justified && !from.literal.repeats;
  lowering.builder.add(Copy{lowering.stepOf(from), to.text->step, justified});
}

void copyNumber(Lowering& lowering, const Value& from, const Value& to) {
  if (lowering.isIbm && !to.format->isBinary() && !lowering.reading) {
    // IBM's code may copy bad digits and signs, or mend them.
    const Tracked isValid = lowering.builder.yield(IsNumeric{from.text->step, to.format});
    if (!lowering.dialect.invalidDataOptions.empty()) lowering.require(isValid);
    lowering.doubt(negation(isValid));
  }
  copy(lowering, *from.text, to, true);
}

void moveRepeatedDigits(Lowering& lowering, const program::Expr& literal, const Value& to,
                        const Storing& how) {
  refuseIf(!lowering.isIbm && !gnucobol::placesRepeatedDigits(literal, *to.format));
  lowering.doubt(isWidthOpen(literal, *to.format));
  Storer(lowering, to, how).store({{repeatedDigits(literal, *to.format)}});
}

void moveNumber(Lowering& lowering, const Value& from, const Value& to, const Storing& how) {
  const storage::Format& format = *to.format;
  Quantity number = lowering.numberOf(from);
  if (!lowering.isIbm) {
    if (gnucobol::dropsSignOfLiteral(from, format)) {
      lowering.doubt(less(number.units, 0));
      number.units = absolute(number.units);
    }
    if (gnucobol::gathersInWord(from, format) ||
        (format.usage == storage::Usage::Binary && from.kind == program::ExprKind::Function))
      lowering.require(within(cutTo(number, format.scale), INT64_MIN, INT64_MAX));
  }
  Tracked keepsMinus;
  if (hasMinusZero(format)) {
    // The sign of a value that keeps a digit needs no help.
    const Tracked losesAll = number.scale > format.scale ? less(number.units, 0) : 0;
    keepsMinus = either(losesAll, lowering.isMinusZero(number));
    if (!lowering.isIbm)
      keepsMinus = both(keepsMinus, gnucobol::keepsMinusOfZero(from, number, format));
  }
  Storer(lowering, to, how).store(number, keepsMinus);
}

void move(Lowering& lowering, const Value& from, const Value& to, uint32_t receiver) {
  const storage::Format& format = *to.format;
  refuseIf(format.category == storage::Category::National ||
           format.category >= storage::Category::Float);
  refuseIf(!lowering.isIbm && !gnucobol::faultOfMove(from, format).empty());
  const Storing how{.receiver = receiver, .isMove = true};
  const Tracked fills = from.text ? lessOrEqual(to.text->size, from.text->size) : 0;
  const MoveCase which =
      caseOfMove(from, format, !fills.isSymbolic() && fills.isTrue(), lowering.dialect);
  refuseIf(fills.isSymbolic() && which != caseOfMove(from, format, true, lowering.dialect) &&
           (format.justified || !isOwnText(from)));
  switch (which) {
    case MoveCase::Bytes:
    case MoveCase::PlainBytes:
      return copy(lowering, *from.text, to, which == MoveCase::PlainBytes);
    case MoveCase::GroupOfText:
    case MoveCase::Text:
      return copy(lowering, lowering.textOf(from), to);
    case MoveCase::SameNumber:
      return copyNumber(lowering, from, to);
    case MoveCase::RepeatedDigits:
      return moveRepeatedDigits(lowering, *from.literal, to, how);
    case MoveCase::Number:
      return moveNumber(lowering, from, to, how);
    case MoveCase::EditedText:
    case MoveCase::National:
    case MoveCase::Pointer:
      throw Inexpressible{};
  }
}

void storePlainSum(Lowering& lowering, const program::Compute& operation, const Storing& how,
                   const Value& to, const Quantity& addend, Calculation& calculation) {
  const program::Receiver& receiver = operation.receivers[how.receiver];
  const storage::Format& format = *to.format;
  const Quantity old = lowering.numberOf(to, true);
  refuseIf(gnucobol::hasP(format) || addend.scale != 0);
  const Quantity sum = calculation.apply(operatorOf(receiver.combine), old, addend);
  const storage::UnitRange range = storage::storedRange(format);
  if (gnucobol::wrapsAround(operation, format)) {
    if (format.fillsBytes) return Storer(lowering, to, how).wrap(sum);
    lowering.require(within(sum.units, range.low, range.high));
  } else if (const Tracked spills = gnucobol::spills(receiver, format, addend, sum);
             !isNever(spills)) {
    lowering.require(either(within(sum.units, range.low, range.high), negation(spills)));
  }
  // Adding zero writes nothing, so a negative zero stays, and so does a digit without a sign.
  Tracked stays = equal(addend.units, 0);
  if (!isNever(stays)) {
    const Tracked lacksSign =
        gnucobol::isPunched(format) ? lowering.builder.yield(IsNumeric{to.text->step}) : 0;
    stays = lowering.pin(both(either(lacksSign, lowering.isMinusZero(old)), stays));
  }
  Storer(lowering, to, how, negation(stays)).store(sum);
}

/// The receiver is an operand too. Returns whether there is a size error.
Tracked combine(Lowering& lowering, const program::Compute& operation, const Storing& how,
                const Quantity& value, const Wanted& wanted, Calculation& calculation) {
  const program::Receiver& receiver = operation.receivers[how.receiver];
  const Value to = lowering.locate(receiver.place);
  refuseIf(!to.format->isNumeric());
  calculation.failed = 0;
  if (!lowering.isIbm && gnucobol::isPlainSum(lowering.program, operation, receiver)) {
    storePlainSum(lowering, operation, how, to, value, calculation);
    return 0;
  }
  const Quantity result =
      calculation.apply(operatorOf(receiver.combine), lowering.numberOf(to), value, wanted);
  return either(calculation.failed,
                Storer(lowering, to, how, negation(calculation.failed)).store(result));
}

void divideWithRemainder(Lowering& lowering, const program::Compute& operation,
                         Calculation& calculation) {
  const program::Expr& division = lowering.program.exprs[operation.value];
  const program::Receiver& receiver = operation.receivers.front();
  const storage::Format& format = lowering.program.formatOf(receiver.place);
  const Quantity dividend = calculation.evaluate(division.left);
  const Quantity divisor = calculation.evaluate(division.right);
  const int places = format.scale + decidingPlaces;
  const Quantity quotient =
      calculation.apply(program::ExprKind::Divide, dividend, divisor,
                        {receiver.rounded ? places : format.scale, places, places});
  Tracked when = negation(calculation.failed);
  const Storing how{0, receiver.rounded, operation.guarded};
  const Tracked tooLarge =
      Storer(lowering, lowering.locate(receiver.place, when), how, when).store(quotient);
  if (lowering.isIbm && operation.guarded) when = both(when, negation(tooLarge));
  const Quantity remainder{
      remainderOf(dividend, divisor, placesOf(format, lowering.dialect, how).scale)};
  const Value to = lowering.locate(operation.remainder, when);
  const Tracked restTooLarge =
      Storer(lowering, to, {1, false, operation.guarded}, when).store(remainder);
  lowering.builder.add(
      Raise{lowering.builder.stepOf(either(either(calculation.failed, tooLarge), restTooLarge))});
}

void doubtOtherReadings(Lowering& lowering, const program::Compute& operation,
                        const Quantity& value) {
  const program::Receiver& receiver = operation.receivers.front();
  const int scale = lowering.program.formatOf(receiver.place).scale;
  const auto stored = [&](const Fixed& number) {
    return receiver.rounded ? roundTo(number, scale) : cutTo(number, scale);
  };
  Tracked differs;
  for (const int dmax : otherDmaxes(lowering.program, operation)) {
    const Quantity other = lowering.recalculate(operation.value, dmax, differs);
    differs = either(differs, negation(equal(stored(other), stored(value))));
  }
  lowering.doubt(differs);
}

}  // namespace

void Lowering::lower(const program::Move& operation) {
  const Value from = fetch(operation.from);
  for (uint32_t at = 0; at < operation.to.size(); ++at)
    move(*this, from, locate(operation.to[at]), at);
}

void Lowering::lower(const program::Fill& operation) {
  if (!isIbm) {
    const auto mayDiffer = [](size_t, size_t) { return true; };
    refuseIf(!gnucobol::faultOfFill(program, operation, operation.mask.size(), mayDiffer).empty());
    // Several counts can end the place within a row.
    refuseIf(program.places[operation.to].shortenedBy.size() > 1);
  }
  builder.add(Fill{locate(operation.to).text->step, &operation});
}

void Lowering::lower(const program::Compute& operation) {
  using program::Combine;
  int widest = 0;
  Precision precision = precisionOf(program, operation, widest);
  if (reading && isIbm) precision.dmax = dmaxUnder(program, operation, *reading);
  Calculation calculation(
      *this, precision, operation.guarded ? Calculation::Mode::Guarded : Calculation::Mode::Plain);
  if (operation.remainder) return divideWithRemainder(*this, operation, calculation);

  const Wanted wanted{widest, widest + decidingPlaces, widest + shownPlaces};
  const bool replaces = std::ranges::all_of(
      operation.receivers, [](const auto& one) { return one.combine == Combine::Replace; });
  const Quantity value = calculation.evaluate(operation.value, replaces ? wanted : Wanted());
  const Tracked failed = calculation.failed;
  if (isIbm && !reading) doubtOtherReadings(*this, operation, value);
  const Tracked when = negation(failed);
  if (!replaces) require(when);
  Tracked raised = operation.keepsRaised ? either(builder.yield(Raised{}), failed) : failed;
  for (uint32_t at = 0; at < operation.receivers.size(); ++at) {
    const program::Receiver& receiver = operation.receivers[at];
    const Storing how{at, receiver.rounded, operation.guarded};
    const Tracked sizeError =
        receiver.combine == Combine::Replace
            ? Storer(*this, locate(receiver.place, when), how, when).store(value)
            : combine(*this, operation, how, value, wanted, calculation);
    if (operation.guarded) raised = either(raised, sizeError);
  }
  builder.add(Raise{builder.stepOf(raised)});
}

}  // namespace cobeq::core
