// Where GnuCOBOL 3.1.2 leaves the language in a regular way. Only a run under `gnucobol` calls
// these, and docs/reference/cobol/gnucobol-faults.md lists each.
// cobeq/core/gnucobol.hpp says which statements meet them.
#pragma once

#include "ops/operand.hpp"

namespace cobeq::machine::gnucobol {

/// Reading a signed zoned item as a number punches a sign into a plain digit or a space.
void punchSign(Run& run, const Ref& item);

/// What a plain ADD or SUBTRACT takes its value for, if it comes from an item with bad digits.
std::optional<Number> badAddend(Run& run, const program::Compute& operation,
                                const program::Receiver& receiver);

/// A plain ADD or SUBTRACT of a small integer works on the item's bytes, and can leave a sum that
/// no other store would. Returns whether it has dealt with the item.
bool storeUncheckedSum(Run& run, const program::Compute& operation,
                       const program::Receiver& receiver, const Ref& to, const Number& addend,
                       const Number& sum);

/// Makes `a` and `b`, the values of two sides of a relation, what the compiled test sees.
void adjustRelation(const Run& run, const Operand& left, const Operand& right, Number& a,
                    Number& b);

/// Makes `number`, the value of `from`, what MOVE sends to the receiver.
void adjustMove(const Run& run, const Operand& from, const storage::Format& to, Number& number);

/// The number in text that is not all digits. Into a zoned item, only the characters that line up
/// with its digits are checked.
Number parseText(const Run& run, ByteView text, const storage::Format* receiver);

}  // namespace cobeq::machine::gnucobol
