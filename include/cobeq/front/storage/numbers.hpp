// Numbers to bytes and back: zoned, packed, binary and floating point.
#pragma once

#include <optional>

#include "cobeq/base/decimal.hpp"
#include "cobeq/front/storage/format.hpp"

namespace cobeq::storage {

struct DecodedNumber {
  /// If the bytes are not valid: what the dialect's arithmetic makes of them, where it goes on.
  Integer units;
  bool negative = false;  ///< The stored sign, so also true of a negative zero.
  bool valid = true;      ///< What the NUMERIC class test answers.
  /// Under `ibm`: a digit or the sign is one that the decimal instructions refuse (S0C7). Some
  /// bytes that are not valid pass, such as sign C in an unsigned item.
  bool dataException = false;
  /// Under `ibm`: it is not `valid`, but only since the half-byte before an even number of packed
  /// digits is not zero. `units` leaves that out.
  bool hasOnlySpareDigit = false;
};

/// `format` is Numeric, and `bytes` has its size.
DecodedNumber decodeNumber(const Format& format, const Dialect& dialect, ByteView bytes);

/// Writes `units`, which are within `storedRange`, with the preferred sign.
void encodeNumber(const Format& format, const Dialect& dialect, const Integer& units, ByteSpan out,
                  bool negativeZero = false);

/// The byte of a zoned digit that carries an overpunched sign.
uint8_t overpunch(const Dialect& dialect, int digit, bool negative);

/// The exact value of a Float: hexadecimal under `ibm`, IEEE under `gnucobol`. Nothing for an
/// infinity or a NaN.
std::optional<Decimal> decodeFloat(const Format& format, const Dialect& dialect, ByteView bytes);
/// False, with `out` untouched, if the value is too large for the format.
bool encodeFloat(const Format& format, const Dialect& dialect, const Decimal& value, ByteSpan out);

/// The text that DISPLAY shows for a Numeric or Float item, in the dialect's code page.
Bytes displayNumber(const Format& format, const Dialect& dialect, ByteView bytes);

/// The bytes that `INITIALIZE ... WITH FILLER` leaves in an elementary item.
Bytes initializedBytes(const Format& format, const Dialect& dialect);

}  // namespace cobeq::storage
