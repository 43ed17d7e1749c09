#include "ops/floating.hpp"

#include <algorithm>
#include <cmath>

#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

/// Relative errors. A COMP-2 item or a library function may be off in its last two digits. A result
/// that is not exact is given room for some hundred operations more.
constexpr double itemError = 1e-14;
constexpr double leastMargin = 1e-13;
/// An exact value that is further from its float than this would mislead the search.
constexpr double widestDrift = 1e-9;

double marginOf(const HexFloat& number) {
  if (number.error == 0) return 0;
  return std::max(number.error, leastMargin * std::abs(number.toDouble()));
}

FloatForm formOf(const Number& number) { return number.held ? number.held->form : FloatForm::Long; }

/// A fixed-point item gets so many significant digits of a float, and zeros after them.
int significantDigits(FloatForm form) {
  return form == FloatForm::Short ? 9 : form == FloatForm::Long ? 18 : 31;
}

}  // namespace

HexFloat floatOf(const Number& number, FloatForm form) {
  if (number.held) return inForm(*number.held, form);
  HexFloat converted = hexFloatOf(number.value(), form);
  if (number.inexact) converted.error += itemError * std::abs(converted.toDouble());
  return converted;
}

void hold(Run& run, Number& number, HexFloat held) {
  if (held.overflows())
    run.undefined(Hazard::OutsideDomain, "a floating-point result is too large");
  const double exact = toDouble(number.value());
  if (std::abs(exact - held.toDouble()) > widestDrift * std::abs(exact)) {
    const Decimal value = held.value();
    number = {value.units, value.scale, number.integerPlaces};
  }
  number.inexact = true;
  number.held = std::make_shared<const HexFloat>(std::move(held));
}

Number floatItemOf(const storage::Format& format, const Decimal& value) {
  HexFloat held = hexFloatOf(value, format.size == 4 ? FloatForm::Short : FloatForm::Long);
  // Three last digits of zero do not come about by chance, but from exact arithmetic.
  if (held.form == FloatForm::Long && !(held.fraction % 0x1000).isZero()) {
    held.error = itemError * std::abs(held.toDouble());
  }
  Number number{value.units, value.scale, 18, true};
  number.held = std::make_shared<const HexFloat>(std::move(held));
  return number;
}

HexFloat floatPower(const HexFloat& base, const HexFloat& exponent, const Decimal& result) {
  HexFloat power = hexFloatOf(result, base.form);
  const double size = std::abs(base.toDouble());
  if (size == 0) return {power.fraction, power.exponent, power.form, base.error};
  // The number of bits of the base bounds its logarithm.
  const double relative = std::abs(exponent.toDouble()) * base.error / size +
                          (std::abs(std::ilogb(size)) + 1) * exponent.error + itemError;
  power.error += relative * std::abs(power.toDouble());
  return power;
}

Tracked unitsOfFloat(Run& run, const Number& number, int scale) {
  const HexFloat held = floatOf(number, formOf(number));
  const auto unitsOf = [&](const Decimal& value) {
    const int last = significantDigits(held.form) - (value.units.digitCount() - value.scale);
    return value.roundedTo(std::min(last, scale)).cutTo(scale).units;
  };
  const Decimal value = held.value();
  const Integer units = unitsOf(value);
  const Decimal margin = decimalAbove(marginOf(held));
  for (const Decimal& moved : {value - margin, value + margin}) {
    Integer other = unitsOf(moved);
    if (other != units && run.doubt(Hazard::FloatEdge)) return other;
  }
  if (!number.units.isSymbolic()) return units;
  Tracked exact = roundTo(number, scale);
  return exact.value == units ? exact : units;
}

Decimal valueForFloatItem(Run& run, const Number& number, const storage::Format& format,
                          bool isMove) {
  const HexFloat held = floatOf(number, formOf(number));
  Decimal value = held.value();
  const Decimal margin = decimalAbove(held.error);
  if (held.error == 0 || (isMove && format.size == 8)) return value;
  const auto kept = [&](const Decimal& one) {
    return hexFloatOf(one, format.size == 4 ? FloatForm::Short : FloatForm::Long).fraction;
  };
  for (const Decimal& moved : {value + margin, value - margin}) {
    if (kept(moved) != kept(value) && run.doubt(Hazard::FloatEdge)) return moved;
  }
  return value;
}

int orderOfFloats(Run& run, const Number& left, const Number& right) {
  const FloatForm form = std::max({formOf(left), formOf(right), FloatForm::Long});
  const HexFloat a = floatOf(left, form);
  const HexFloat b = floatOf(right, form);
  const HexFloat gap = a + -b;
  const double margin = marginOf(a) + marginOf(b);
  if (margin > 0 && std::abs(gap.toDouble()) <= margin) run.doubt(Hazard::FloatEdge);
  return gap.fraction.sign();
}

void settleFloat(Run& run, Number& number) {
  if (!number.held || number.held->error <= leastMargin * std::abs(number.held->toDouble())) return;
  const Decimal moved =
      number.held->value() +
      (run.doubt(Hazard::FloatEdge) ? decimalAbove(number.held->error) : Decimal());
  number = {moved.units, moved.scale, number.integerPlaces, true};
}

}  // namespace cobeq::machine
