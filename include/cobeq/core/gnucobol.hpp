// Which statements meet a fault of GnuCOBOL 3.1.2, as far as their text says. The lowering steers
// clear of each, and the machine models it or refuses it. docs/reference/cobol/gnucobol-faults.md
// lists them.
#pragma once

#include <functional>
#include <string_view>

#include "cobeq/core/cases.hpp"
#include "cobeq/core/numbers.hpp"

namespace cobeq::core::gnucobol {

inline bool hasP(const storage::Format& format) {
  return format.isNumeric() && (format.scale < 0 || format.scale > format.digits);
}
bool isUnsignedZoned(const Form& operand);
/// Whether the compiler takes the item for one that a C integer of `bytes` bytes holds.
bool fitsWord(const storage::Format& format, uint32_t bytes);
/// Whether it takes a side of a relation for a C integer.
bool isInteger(const Form& operand);
bool hasSpareDigit(const storage::Format& format);
bool isNegativeLiteral(const program::Expr& expr);

// Faults that are regular.

/// Reading such an item as a number punches a sign into a plain digit or a space.
bool isPunched(const storage::Format& format);
/// Whether the left side of a numeric relation is read without that.
bool keepsSign(const program::Predicate& predicate, const Form& left, const Form& right);
/// What a relation takes its right side for: beside an unsigned item of 64 bits, it is unsigned.
Tracked comparedUnits(const Form& left, const Form& right, const Tracked& units);

/// An ADD or SUBTRACT of a small integer, without ROUNDED or a SIZE ERROR phrase. It works on the
/// item's bytes, and can leave a sum that no other store would.
bool isPlainSum(const program::Program& program, const program::Compute& operation,
                const program::Receiver& receiver);
/// Whether a plain sum that is out of the item's range wraps around in its bytes.
bool wrapsAround(const program::Compute& operation, const storage::Format& to);
/// Whether such a sum puts a digit into a packed item's spare half-byte.
Tracked spills(const program::Receiver& receiver, const storage::Format& to, const Fixed& addend,
               const Fixed& sum);

/// Whether MOVE copies from the left into a text item, heedless of JUSTIFIED and of editing.
bool copiesPlainly(const Form& from, const storage::Format& to, bool fillsReceiver);
/// Whether MOVE of a literal drops its sign, since the compiler writes the zeros itself.
bool dropsSignOfLiteral(const Form& from, const storage::Format& to);
/// Whether MOVE gathers digits in a 64-bit word before it drops the high ones.
bool gathersInWord(const Form& from, const storage::Format& to);
/// Whether MOVE keeps the minus sign of a number whose digits in the receiver are all zeros.
Tracked keepsMinusOfZero(const Form& from, const Fixed& number, const storage::Format& to);

// Faults that are too irregular to model. Each is in words that follow "fault with", or is empty.

/// A fixed-point item is read or written as a number.
std::string_view faultOfItem(const storage::Format& format);
/// A result is too large for the item. `lacksArm` is for a SIZE ERROR phrase in its NOT form alone.
std::string_view faultOfOverflow(const storage::Format& format, bool lacksArm);
std::string_view faultOfRelation(const program::Program& program,
                                 const program::Predicate& predicate);
std::string_view faultOfMove(const Form& from, const storage::Format& to);
/// An operator of an arithmetic expression has come to `value`.
std::string_view faultOfResult(const program::Program& program, const program::Expr& expr,
                               const Fixed& value);
/// The Fill covers `size` bytes. `differ` says whether two of them hold other values before it.
std::string_view faultOfFill(const program::Program& program, const program::Fill& fill,
                             size_t size, const std::function<bool(size_t, size_t)>& differ);
/// Whether MOVE of an ALL literal of digits gives what the language says.
bool placesRepeatedDigits(const program::Expr& literal, const storage::Format& to);

}  // namespace cobeq::core::gnucobol
