// How an item holds its value: what its PICTURE, USAGE and SIGN clauses come to in a dialect.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "cobeq/base/integer.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::storage {

enum class Category : uint8_t {
  Group,
  Alphabetic,
  Alphanumeric,
  AlphanumericEdited,
  National,       ///< PIC N or G: two bytes a character, UTF-16 big-endian.
  Numeric,        ///< Fixed point. Indexes are Numeric, and hold the occurrence number.
  NumericEdited,  ///< Also a numeric PICTURE with BLANK WHEN ZERO.
  Float,
  Pointer,
};

enum class Usage : uint8_t {
  Display,
  Packed,
  Binary,
  NativeBinary,  ///< COMP-5.
  ShortFloat,    ///< COMP-1.
  LongFloat,     ///< COMP-2.
  National,
  Index,
  Pointer,
};

enum class SignPosition : uint8_t { Trailing, Leading, TrailingSeparate, LeadingSeparate };

struct Format {
  Category category = Category::Alphanumeric;
  Usage usage = Usage::Display;
  uint32_t size = 0;  ///< In bytes.
  int digits = 0;     ///< Digit positions that are stored, so without P.
  int scale = 0;      ///< The value is units / 10^scale. `99PP` has -2, and `VPP9` has 3.
  bool isSigned = false;
  SignPosition sign = SignPosition::Trailing;
  bool justified = false;
  bool blankWhenZero = false;
  bool littleEndian = false;
  /// A binary item that is cut to its bytes, not to its PICTURE: COMP-5, TRUNC(BIN), an index.
  bool fillsBytes = false;
  bool isRegister = false;  ///< GnuCOBOL displays it by its PICTURE, and not by its bytes.
  std::string picture;      ///< As written, in upper case; empty for an item without one.
  /// Of an edited item: one character a symbol, with `$` for any currency symbol, `.` for the
  /// decimal point and `,` for the other, `C` for CR and `D` for DB.
  std::string symbols;
  bool decimalComma = false;
  std::string currency = "$";  ///< What `$` prints, in UTF-8.

  bool isNumeric() const { return category == Category::Numeric; }
  bool isBinary() const {
    return usage == Usage::Binary || usage == Usage::NativeBinary || usage == Usage::Index;
  }
  bool operator==(const Format&) const = default;
};

/// The clauses of an elementary item, with those that it inherits from its groups.
struct Clauses {
  std::string picture;
  Usage usage = Usage::Display;
  SignPosition sign = SignPosition::Trailing;
  bool justified = false;
  bool blankWhenZero = false;
  bool decimalComma = false;
  char currencySymbol = '$';
  std::string currency = "$";
  bool isRegister = false;
};

struct FormatError {
  std::string message;
};

std::variant<Format, FormatError> makeFormat(const Clauses& clauses, const Dialect& dialect);
Format textFormat(uint32_t size);
Format groupFormat(uint32_t size);

/// The boundary that SYNCHRONIZED puts the item on; 1 if none.
uint32_t alignmentOf(const Format& format, const Dialect& dialect);

/// Under `ibm`: whether a comparison with text takes the item's own bytes, and not its digits
/// without the sign. `other` is null for a literal or a function.
bool comparesAsBytes(const Format& format, const Format* other, const Dialect& dialect);

struct UnitRange {
  Integer low;
  Integer high;
};

/// The units that a Numeric or NumericEdited item's PICTURE allows.
UnitRange pictureRange(const Format& format);
/// The units that it can hold, which is more than that if it `fillsBytes`.
UnitRange storedRange(const Format& format);
/// The units that a service can put there, which knows nothing of a binary item's PICTURE.
UnitRange servedRange(const Format& format);

}  // namespace cobeq::storage
