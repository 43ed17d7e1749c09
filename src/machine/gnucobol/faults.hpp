// Where GnuCOBOL 3.1.2 leaves the language in a regular way. Only a run under `gnucobol` calls
// these, and docs/reference/cobol/gnucobol-faults.md lists each.
#pragma once

#include "ops/operand.hpp"

namespace cobeq::machine::gnucobol {

/// Reading a signed zoned item as a number punches a sign into a plain digit or a space.
void punchSign(Run& run, const Ref& item);

/// Whether the left side of a numeric relation is read without that.
bool keepsSign(const program::Predicate& predicate, const Operand& left, const Operand& right);

/// An ADD or SUBTRACT of a small integer, without ROUNDED or a SIZE ERROR phrase.
bool isPlainSum(const Run& run, const program::Compute& operation,
                const program::Receiver& receiver);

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

/// Whether a number is compared with text as it is stored: with a separate sign, and without the
/// zeros of P.
bool comparesOwnBytes(const Operand& operand);

/// Whether MOVE copies from the left into a text item, heedless of JUSTIFIED and of editing.
bool copiesPlainly(const Run& run, const Operand& from, const Ref& to);

/// Whether MOVE keeps the minus sign of a number whose digits in the receiver are all zeros.
bool keepsMinusOfZero(const Operand& from, const Number& number, const storage::Format& to);

/// The number in text that is not all digits. Into a zoned item, only the characters that line up
/// with its digits are checked.
Number parseText(const Run& run, ByteView text, const storage::Format* receiver);

}  // namespace cobeq::machine::gnucobol
