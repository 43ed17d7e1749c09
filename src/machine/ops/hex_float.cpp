#include "ops/hex_float.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cobeq::machine {
namespace {

constexpr int largestExponent = 63;
constexpr int leastExponent = -64;
constexpr double hexDigitsOfDecimal = 0.830482;

int digitsOf(FloatForm form) { return static_cast<int>(form); }

Integer sixteenTo(int exponent) {
  static const std::vector<Integer> powers = [] {
    std::vector<Integer> all{1};
    while (all.size() < 128) all.push_back(all.back() * 16);
    return all;
  }();
  return exponent < static_cast<int>(powers.size()) ? powers[exponent]
                                                    : Integer(16).power(exponent);
}

Integer tenToThe(int exponent) {
  return exponent <= Integer::maxPowerOfTen ? Integer::powerOfTen(exponent)
                                            : Integer(10).power(exponent);
}

/// numerator / denominator * 16^exponent, with a last place more of error unless it is exact.
HexFloat normalised(Integer numerator, Integer denominator, int exponent, FloatForm form,
                    double error, bool rounds) {
  if (numerator.isZero()) return {0, 0, form, error};
  const bool negative = numerator.sign() != denominator.sign();
  numerator = numerator.abs();
  denominator = denominator.abs();
  // The estimate leaves a few digits too many, the first of which decides the rounding.
  const int places = numerator.digitCount() - denominator.digitCount();
  const int shift = digitsOf(form) + 3 - static_cast<int>(places * hexDigitsOfDecimal);
  (shift > 0 ? numerator : denominator) *= sixteenTo(std::abs(shift));
  const Integer quotient = numerator / denominator;
  int surplus = 1;
  while (quotient >= sixteenTo(digitsOf(form) + surplus)) ++surplus;
  const Integer unit = sixteenTo(surplus);
  HexFloat result{(rounds ? quotient + unit / 2 : quotient) / unit, exponent - shift + surplus,
                  form, error};
  if (result.fraction * unit * denominator != numerator) {
    result.error += std::ldexp(1, 4 * result.exponent);
  }
  if (result.fraction == sixteenTo(digitsOf(form))) {
    result.fraction = result.fraction / 16;
    ++result.exponent;
  }
  if (result.exponent + digitsOf(form) < leastExponent) return {0, 0, form, error};
  return negative ? -result : result;
}

}  // namespace

Decimal HexFloat::value() const {
  Integer units = fraction;
  int power = exponent;
  for (; power < 0 && (units % 16).isZero(); ++power) units = units / 16;
  if (power >= 0) return {units * sixteenTo(power), 0};
  return {units * Integer(625).power(-power), -4 * power};
}

double HexFloat::toDouble() const { return std::ldexp(fraction.toDouble(), 4 * exponent); }

bool HexFloat::overflows() const { return exponent + digitsOf(form) > largestExponent; }

HexFloat hexFloatOf(const Decimal& value, FloatForm form, double error) {
  const Integer scale = tenToThe(std::abs(value.scale));
  return value.scale < 0 ? normalised(value.units * scale, 1, 0, form, error, true)
                         : normalised(value.units, scale, 0, form, error, true);
}

HexFloat inForm(const HexFloat& number, FloatForm form) {
  if (number.form == form) return number;
  return normalised(number.fraction, 1, number.exponent, form, number.error, true);
}

HexFloat operator-(HexFloat a) {
  a.fraction = -a.fraction;
  return a;
}

HexFloat operator+(const HexFloat& a, const HexFloat& b) {
  double error = a.error + b.error;
  if (a.fraction.isZero() || b.fraction.isZero()) {
    HexFloat other = a.fraction.isZero() ? b : a;
    other.error = error;
    return other;
  }
  // The smaller is shifted to the larger's exponent, and keeps one guard digit.
  const HexFloat& larger = a.exponent >= b.exponent ? a : b;
  const HexFloat& smaller = a.exponent >= b.exponent ? b : a;
  const Integer unit = sixteenTo(larger.exponent - smaller.exponent);
  const Integer aligned = smaller.fraction * 16 / unit;
  if (aligned * unit != smaller.fraction * 16) error += std::ldexp(1, 4 * (larger.exponent - 1));
  return normalised(larger.fraction * 16 + aligned, 1, larger.exponent - 1, a.form, error, false);
}

HexFloat operator*(const HexFloat& a, const HexFloat& b) {
  const double error =
      a.error * std::abs(b.toDouble()) + b.error * std::abs(a.toDouble()) + a.error * b.error;
  return normalised(a.fraction * b.fraction, 1, a.exponent + b.exponent, a.form, error, false);
}

HexFloat operator/(const HexFloat& a, const HexFloat& b) {
  const double divisor = std::abs(b.toDouble());
  const double error = (a.error + b.error * std::abs(a.toDouble()) / divisor) / divisor;
  return normalised(a.fraction, b.fraction, a.exponent - b.exponent, a.form, error, false);
}

double toDouble(const Decimal& value) {
  constexpr int digits = 20;
  const int surplus = std::max(value.units.digitCount() - digits, 0);
  return (value.units / tenToThe(surplus)).toDouble() * std::pow(10.0, surplus - value.scale);
}

Decimal decimalAbove(double value) {
  if (value == 0) return {};
  // A power of two, so that every machine gets the same number.
  const int bits = std::clamp(std::ilogb(value) + 1, -400, 400);
  return bits >= 0 ? Decimal{Integer(2).power(bits), 0} : Decimal{Integer(5).power(-bits), -bits};
}

}  // namespace cobeq::machine
