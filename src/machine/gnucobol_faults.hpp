// Where GnuCOBOL 3.1.2 leaves the language in a regular way. Only a run under `gnucobol` calls
// these, and docs/dialects.md lists each.
#pragma once

#include "operand.hpp"

namespace cobeq::machine::gnucobol {

/// A plain ADD or SUBTRACT of a small integer works on the item's bytes, and can leave a sum that
/// no other store would. Returns whether it wrote such a sum.
bool storeUncheckedSum(Run& run, const program::Compute& operation,
                       const program::Receiver& receiver, const Ref& to, const Number& addend,
                       const Number& sum);

/// The left side of a relation with `right`: the test against an integer counts a digit that
/// `storeUncheckedSum` left in a packed item's spare half-byte.
Number withSpareDigit(const Run& run, const Operand& left, const Operand& right, Number number);

/// A floating-point item equals whatever is within one part in ten million of it.
bool areNearlyEqual(const Operand& left, const Operand& right, const Number& a, const Number& b);

/// Whether MOVE keeps the minus sign of a number whose digits in the receiver are all zeros.
bool keepsMinusOfZero(const Operand& from, const Number& number, const storage::Format& to);

/// The number in text that is not all digits. Into a zoned item, only the characters that line up
/// with its digits are checked.
Number parseText(const Run& run, ByteView text, const storage::Format* receiver);

}  // namespace cobeq::machine::gnucobol
