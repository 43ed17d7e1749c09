// Numbers that a program under `ibm` holds in floating point. Each has two values: the exact one,
// whose term the search can reason about, and the float, which decides what is stored or tested.
#pragma once

#include "ops/operand.hpp"

namespace cobeq::machine {

/// The number as a float of that form, to which an operand is converted before it is used.
HexFloat floatOf(const Number& number, FloatForm form);

/// Gives `number` its float. Where cancellation or a short form has parted the two, the float
/// replaces the exact value.
void hold(Run& run, Number& number, HexFloat held);

/// What a COMP-1 or COMP-2 item holds.
Number floatItemOf(const storage::Format& format, const Decimal& value);

/// The float of a power whose exact value is `result`.
HexFloat floatPower(const HexFloat& base, const HexFloat& exponent, const Decimal& result);

/// The units that a fixed-point item gets, which are always rounded.
Tracked unitsOfFloat(Run& run, const Number& number, int scale);

/// The value that a COMP-1 or COMP-2 item gets.
Decimal valueForFloatItem(Run& run, const Number& number, const storage::Format& format,
                          bool isMove);

/// -1, 0 or 1, in the longer of their forms and at least in the long one.
int orderOfFloats(Run& run, const Number& left, const Number& right);

/// Before a function takes it, which sees no more than its value.
void settleFloat(Run& run, Number& number);

}  // namespace cobeq::machine
