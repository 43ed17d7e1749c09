// Edited pictures: a number or text into its printed form, and a printed number back.
#pragma once

#include "cobeq/base/decimal.hpp"
#include "cobeq/front/storage/format.hpp"

namespace cobeq::storage {

/// Moves `value` to a NumericEdited item, cutting digits at both ends as MOVE does. The sender's
/// sign is `negative`, since it can outlive the digits.
void editNumber(const Format& format, const Dialect& dialect, const Decimal& value, bool negative,
                ByteSpan out);

struct Places {
  int digits = 0;
  int scale = 0;
};

/// The places that arithmetic rounds and cuts a result to before it is edited. They are the
/// item's own, except that GnuCOBOL miscounts floating currency symbols.
Places placesForArithmetic(const Format& format, const Dialect& dialect);

/// Moves text to an AlphanumericEdited item.
void editText(const Format& format, const Dialect& dialect, ByteView text, ByteSpan out);

/// The value that a NumericEdited item sends to a numeric one, at the item's scale. GnuCOBOL can
/// find more decimals than that.
Decimal deEdit(const Format& format, const Dialect& dialect, ByteView bytes);
/// The sign that it sends, so also true of a negative zero.
bool isEditedNegative(const Format& format, const Dialect& dialect, ByteView bytes);

}  // namespace cobeq::storage
