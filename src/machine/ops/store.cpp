// Storing a number: align the point, cut or round, drop the sign and the high digits.
#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/journal.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/int64_fast_path.hpp"
#include "ops/operations.hpp"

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

/// What is left of units that are too many for a binary item's bytes.
Tracked keepLowBytes(const storage::Format& format, const Tracked& units) {
  const storage::UnitRange range = storage::storedRange(format);
  const Integer count = range.high - range.low + 1;
  return ((units - range.low) % count + count) % count + range.low;
}

Tracked exceeds(const Tracked& units, const Integer& low, const Integer& high) {
  return negation(within(units, low, high));
}

}  // namespace

Tracked cutTo(const Number& value, int scale) {
  if (scale == value.scale) return value.units;
  if (value.scale - scale > Integer::maxPowerOfTen) return value.value().cutTo(scale).units;
  return scale > value.scale ? value.units * Integer::powerOfTen(scale - value.scale)
                             : value.units / Integer::powerOfTen(value.scale - scale);
}

Tracked roundTo(const Number& value, int scale) {
  if (scale >= value.scale) return cutTo(value, scale);
  const Integer half = 5 * Integer::powerOfTen(value.scale - scale - 1);
  return (value.units + choose(less(value.units, 0), -half, half)) /
         Integer::powerOfTen(value.scale - scale);
}

Tracked store(Run& run, const Number& value, const Ref& to, const Storing& how) {
  const storage::Format& format = *to.format;
  if (run.options.journal != nullptr && !how.isMove) run.options.journal->computed(value.value());
  if (format.category == Category::Float) return storeFloat(run, value, to, how.isMove);
  if (!run.isIbm) gnucobol::checkItem(run, format);

  const bool isEdited = format.category == Category::NumericEdited;
  const auto [digits, scale] = isEdited && !how.isMove
                                   ? storage::placesForArithmetic(format, run.dialect())
                                   : storage::Places{format.digits, format.scale};
  Tracked units = value.inexact && run.isIbm ? unitsOfFloat(run, value, scale)
                  : value.inexact            ? scaleFloat(run, value, scale, how.rounded)
                  : how.rounded              ? roundTo(value, scale)
                                             : cutTo(value, scale);
  if (run.options.observer != nullptr) {
    const int error = run.options.observer->stored(
        {run.outcome.at, how.receiver, &format, &value.units, value.scale, &units});
    if (error != 0) units = units + error;
  }
  if (run.options.journal == nullptr && !units.isSymbolic() && !how.keepsMinus &&
      writeWord(run, to, units.value.toInt64())) {
    return 0;
  }
  bool negative = units.value < 0 || how.keepsMinus;
  if (!format.isSigned && run.decide(Assumption::Fits, less(units, 0))) {
    run.note(Hazard::SignLost);
    units = -units;
  }

  const Integer largest = Integer::powerOfTen(digits) - 1;
  const Tracked pastPicture = exceeds(units, -largest, largest);
  Tracked tooMany = pastPicture;
  if (format.fillsBytes) {
    const storage::UnitRange range = storage::storedRange(format);
    // GnuCOBOL measures the magnitude, so the least value is a size error.
    tooMany = exceeds(units, how.guarded && format.isSigned ? -range.high : range.low, range.high);
  }
  Tracked sizeError = run.isIbm && format.usage != storage::Usage::Index ? pastPicture : tooMany;
  if (!run.isIbm && tooMany.isTrue()) gnucobol::checkOverflow(run, format, how.guarded);
  if (how.guarded && sizeError.isTrue()) return sizeError;
  if (!how.guarded && run.decide(Assumption::Fits, tooMany)) {
    run.note(Hazard::Overflow);
    units = format.fillsBytes ? keepLowBytes(format, units) : units % (largest + 1);
    if (run.isIbm && format.usage == storage::Usage::Binary &&
        run.dialect().trunc == storage::Trunc::Opt && run.doubt(Hazard::TruncOpt)) {
      units = units.value == largest ? Integer() : largest;
    }
  }

  negative = negative && format.isSigned;
  if (negative && units.value.isZero() && !format.isBinary()) {
    // By IBM's manual, a zero is edited as positive.
    negative = run.doubt(Hazard::NegativeZero) == (run.isIbm && isEdited);
  }
  const storage::ByteSpan out = run.memory.overwrite(to.extent);
  if (isEdited) {
    const bool asSent = how.isMove && !run.options.otherReadings && !value.inexact;
    storage::editNumber(format, run.dialect(), asSent ? value.value() : Decimal{units.value, scale},
                        negative, out);
  } else {
    storage::encodeNumber(format, run.dialect(), units.value, out,
                          negative && units.value.isZero());
  }
  if (units.isSymbolic() && scale == format.scale) {
    run.memory.shadow(to.extent.address, {&format, std::move(units)});
  }
  return sizeError;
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
