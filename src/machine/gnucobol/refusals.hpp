// Faults of GnuCOBOL 3.1.2 that are too irregular to model. Each of these ends the run as
// unsupported if it meets one. Only a run under `gnucobol` calls them;
// docs/reference/cobol/gnucobol-faults.md lists each.
#pragma once

#include "ops/operand.hpp"

namespace cobeq::machine::gnucobol {

/// A fixed-point item is read or written as a number.
void checkItem(Run& run, const storage::Format& format);
/// An item is moved, compared, added or passed as a number, each of which reads bad digits its own
/// way.
void checkDigits(Run& run, const Ref& item);
/// A result is too large for the item.
void checkOverflow(Run& run, const storage::Format& format, bool guarded);
void checkRelation(Run& run, const program::Predicate& predicate);
void checkMove(Run& run, const Operand& from, const storage::Format& to);
/// MOVE sends a function's value to a number.
void checkFunctionMove(Run& run, const Number& value, const storage::Format& to);
/// A plain ADD or SUBTRACT of a small integer.
void checkSum(Run& run, const program::Compute& operation, const Ref& to, const Number& addend,
              const Number& sum);
/// A literal or an operator of an arithmetic expression has come to `value`.
void checkResult(Run& run, const program::Expr& expr, const Number& value);
void checkFill(Run& run, const program::Fill& operation, Extent to);

}  // namespace cobeq::machine::gnucobol
