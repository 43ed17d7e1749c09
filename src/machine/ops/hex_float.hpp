// IBM's hexadecimal floating point: its operations, and how far a compiled program may be off.
#pragma once

#include "cobeq/base/decimal.hpp"
#include "cobeq/core/precision.hpp"

namespace cobeq::machine {

using core::FloatForm;

/// The value is fraction * 16^exponent. The fraction is zero, or has all the digits of `form`.
struct HexFloat {
  Integer fraction;
  int exponent = 0;
  FloatForm form = FloatForm::Long;
  /// The manuals say neither how a conversion rounds, nor how exact the library's functions are,
  /// nor in what order the optimiser works. This bounds the effect of those; 0 if there is none.
  double error = 0;

  Decimal value() const;
  double toDouble() const;
  bool overflows() const;
};

/// The nearest number of that form. `error` is what the value brings along.
HexFloat hexFloatOf(const Decimal& value, FloatForm form, double error = 0);
/// In another form: padded with zeros, or rounded.
HexFloat inForm(const HexFloat& number, FloatForm form);

/// Each cuts its result, as the instructions do. The operands have one form.
HexFloat operator-(HexFloat a);
HexFloat operator+(const HexFloat& a, const HexFloat& b);
HexFloat operator*(const HexFloat& a, const HexFloat& b);
/// `b` is not zero.
HexFloat operator/(const HexFloat& a, const HexFloat& b);

double toDouble(const Decimal& value);
/// About `value`, and no less.
Decimal decimalAbove(double value);

}  // namespace cobeq::machine
