// Storing a number, which may be a float, in an item of any numeric kind.
#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/journal.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"

namespace cobeq::machine {
namespace {

using storage::Category;

/// GnuCOBOL's float is safe if the stored result does not move under a relative error of 1e-13.
Tracked scaleFloat(Run& run, const Number& value, int scale, bool rounded) {
  const auto scaled = [&](const Number& number) {
    return rounded ? roundTo(number, scale) : cutTo(number, scale);
  };
  Tracked units = scaled(value);
  for (const int error : {-1, 1}) {
    const Number moved{value.units.value * (Integer::powerOfTen(13) + error), value.scale + 13};
    const Integer other = scaled(moved).value;
    if (other != units.value && run.doubt(Hazard::FloatEdge)) return other;
  }
  return units;
}

Tracked storeFloat(Run& run, const Number& number, const Ref& to, bool isMove) {
  const Decimal value =
      run.isIbm ? valueForFloatItem(run, number, *to.format, isMove) : number.value();
  storage::Bytes bytes(to.extent.size, '\0');
  if (!storage::encodeFloat(*to.format, run.dialect(), value, bytes)) {
    run.undefined(Hazard::OutsideDomain, "the value is too large for a floating-point item");
  }
  std::ranges::copy(bytes, run.memory.overwrite(to.extent).begin());
  return 0;
}

}  // namespace

Tracked store(Run& run, const Number& value, const Ref& to, const Storing& how, bool keepsMinus) {
  const storage::Format& format = *to.format;
  if (run.options.journal != nullptr && !how.isMove) run.options.journal->computed(value.value());
  if (format.category == Category::Float) return storeFloat(run, value, to, how.isMove);
  if (!run.isIbm) gnucobol::checkItem(run, format);

  const auto [digits, scale] = core::placesOf(format, run.dialect(), how);
  Tracked units = value.inexact && run.isIbm ? unitsOfFloat(run, value, scale)
                  : value.inexact            ? scaleFloat(run, value, scale, how.rounded)
                  : how.rounded              ? roundTo(value, scale)
                                             : cutTo(value, scale);
  if (run.options.observer != nullptr) {
    const int error =
        tellStore(run, {run.outcome.at, how.receiver, &format, &value.units, value.scale, &units});
    if (error != 0) units = units + error;
  }
  bool negative = (units.value < 0 || keepsMinus) && format.isSigned;
  RunRules rules(run, &format);
  core::Fitted fitted = core::fit(std::move(units), format, run.dialect(), how, rules);
  if (!run.isIbm && fitted.tooMany.isTrue()) gnucobol::checkOverflow(run, format, how.guarded);
  if (how.guarded && fitted.sizeError.isTrue()) return fitted.sizeError;
  units = std::move(fitted.units);
  if (run.options.otherReadings && fitted.overflows.isTrue() && isTruncationOpen(run, format)) {
    const Integer largest = Integer::powerOfTen(digits) - 1;
    units = units.value == largest ? Integer() : largest;
  }
  if (negative && units.value.isZero() && core::hasMinusZero(format))
    negative = run.doubt(Hazard::NegativeZero) != core::keepsMinusZero(format, run.dialect());

  const storage::ByteSpan out = run.memory.overwrite(to.extent);
  if (format.category == Category::NumericEdited) {
    const bool asSent = how.isMove && !run.options.otherReadings && !value.inexact;
    storage::editNumber(format, run.dialect(), asSent ? value.value() : Decimal{units.value, scale},
                        negative, out);
  } else {
    encodeQuickly(format, run.dialect(), units.value, out, negative && units.value.isZero());
  }
  if (units.isSymbolic() && scale == format.scale) {
    run.memory.shadow(to.extent.address, {&format, std::move(units)});
  }
  return fitted.sizeError;
}

void storeInteger(Run& run, const Tracked& value, const Ref& to) {
  store(run, {value, 0, 9}, to, {.receiver = UINT32_MAX});
}

void addToTally(Run& run, const Tracked& count, const Ref& to) {
  const Tracked sum = cutTo(numberOf(run, operandOf(to)), 0) + count;
  const storage::Format& format = *to.format;
  const storage::UnitRange range = storage::storedRange(format);
  if (run.isIbm || format.usage != storage::Usage::Binary || format.scale != 0 ||
      run.decide(Assumption::Fits, within(sum, range.low, range.high))) {
    return storeInteger(run, sum, to);
  }
  // GnuCOBOL does not cut a COMP counter to its PICTURE.
  if (sum.value.abs() * 2 >= Integer(256).power(format.size)) {
    run.unsupported(
        "what GnuCOBOL makes of a TALLYING item that overflows its bytes is not modelled");
  }
  run.note(Hazard::Overflow);
  storage::encodeNumber(format, run.dialect(), sum.value, run.memory.overwrite(to.extent));
}

}  // namespace cobeq::machine
