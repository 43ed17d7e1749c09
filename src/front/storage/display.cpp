// The text that DISPLAY makes of a number, and the bytes that INITIALIZE leaves.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::storage {
namespace {

Bytes inCodePage(std::string text, const Dialect& dialect) {
  for (char& character : text) character = static_cast<char>(dialect.codePage.of(character));
  return text;
}

std::string lowDigits(const Integer& units, int count) {
  const std::string digits = std::string(count, '0') + units.abs().toString();
  return digits.substr(digits.size() - count);
}

/// As the PICTURE -.9(8)E-99, or -.9(17)E-99 for COMP-2.
Bytes displayIbmFloat(const Format& format, const Dialect& dialect, const Decimal& value) {
  const int digits = format.size == 8 ? 17 : 8;
  int exponent = value.units.isZero() ? 0 : value.units.digitCount() - value.scale;
  Integer fraction = value.roundedTo(digits - exponent).units;
  if (fraction.digitCount() > digits) {
    fraction = fraction / 10;
    ++exponent;
  }
  return inCodePage(
      fmt::format("{}.{}E{}{:02}", fraction.sign() < 0 ? '-' : ' ', lowDigits(fraction, digits),
                  exponent < 0 ? '-' : ' ', std::abs(exponent)),
      dialect);
}

Bytes displayGnuFloat(const Format& format, const Decimal& value) {
  const double nearest =
      std::strtod(fmt::format("{}e{}", value.units.toString(), -value.scale).c_str(), nullptr);
  std::string text = fmt::format("{:.{}G}", nearest, format.size == 8 ? 16 : 8);
  const size_t mark = text.find('E');
  if (mark != std::string::npos && text[mark + 2] == '0') text.erase(mark + 2, 1);
  return text;
}

/// The digits of the largest number that a binary item's bytes hold.
int digitsOfBytes(const Format& format) {
  return format.size == 1 ? 3 : static_cast<int>(format.size) * 5 / 2;
}

/// Under DISPSIGN(COMPAT), only a negative sign is punched over the last digit.
Bytes displayIbmNumber(const Format& format, const Dialect& dialect, ByteView bytes) {
  const DecodedNumber number = decodeNumber(format, dialect, bytes);
  const bool isZoned = format.usage == Usage::Display;
  const bool separates =
      dialect.separateSigns && format.isSigned && format.sign <= SignPosition::Leading;
  if (isZoned && !separates) return Bytes(bytes);
  int digits = format.fillsBytes ? digitsOfBytes(format) : format.digits;
  if (digits == 20 && format.isSigned) --digits;
  Bytes text = inCodePage(lowDigits(number.units, digits), dialect);
  if (separates) return inCodePage(number.negative ? "-" : "+", dialect) + text;
  if (number.negative) text.back() = static_cast<char>(overpunch(dialect, text.back() & 0xF, true));
  return text;
}

/// The digits as they are stored, valid or not.
std::string storedDigits(const Format& format, const Dialect& dialect, ByteView bytes) {
  std::string digits;
  if (format.usage == Usage::Packed) {
    for (const char byte : bytes) {
      digits += static_cast<char>('0' + (static_cast<uint8_t>(byte) >> 4));
      digits += static_cast<char>('0' + (byte & 0xF));
    }
    return digits.substr(1 - format.digits % 2, format.digits);
  }
  digits = bytes.substr(format.sign == SignPosition::LeadingSeparate ? 1 : 0, format.digits);
  std::ranges::replace_if(
      digits, [](char byte) { return byte == ' ' || byte == '\0'; }, '0');
  if (format.isSigned && format.size == digits.size()) {
    char& punched = format.sign == SignPosition::Leading ? digits.front() : digits.back();
    const Format one{.category = Category::Numeric, .size = 1, .digits = 1, .isSigned = true};
    punched = lowDigits(decodeNumber(one, dialect, {&punched, 1}).units, 1)[0];
  }
  return digits;
}

Bytes displayGnuNumber(const Format& format, const Dialect& dialect, ByteView bytes) {
  const DecodedNumber number = decodeNumber(format, dialect, bytes);
  const std::string sign = !format.isSigned ? "" : number.negative ? "-" : "+";
  if (format.isBinary()) {
    const int width =
        format.usage == Usage::Index || format.isRegister ? format.digits : digitsOfBytes(format);
    return sign + lowDigits(number.units, std::max(width, number.units.digitCount()));
  }
  const int scaling = std::max({0, -format.scale, format.scale - format.digits});
  const std::string digits = std::string(scaling, '0') + storedDigits(format, dialect, bytes);
  const bool trails = format.usage == Usage::Display && format.sign != SignPosition::Leading &&
                      format.sign != SignPosition::LeadingSeparate;
  return trails ? digits + sign : sign + digits;
}

}  // namespace

Bytes displayNumber(const Format& format, const Dialect& dialect, ByteView bytes) {
  if (format.category != Category::Float) {
    return dialect.isIbm() ? displayIbmNumber(format, dialect, bytes)
                           : displayGnuNumber(format, dialect, bytes);
  }
  const auto value = decodeFloat(format, dialect, bytes);
  if (!value) return "NaN";
  return dialect.isIbm() ? displayIbmFloat(format, dialect, *value)
                         : displayGnuFloat(format, *value);
}

Bytes initializedBytes(const Format& format, const Dialect& dialect) {
  Bytes bytes(format.size, static_cast<char>(dialect.codePage.of(' ')));
  switch (format.category) {
    case Category::Numeric:
      encodeNumber(format, dialect, 0, bytes);
      // GnuCOBOL punches no sign here.
      if (!dialect.isIbm() && format.usage == Usage::Display &&
          static_cast<int>(format.size) == format.digits) {
        bytes.assign(format.size, '0');
      }
      break;
    case Category::NumericEdited:
      editNumber(format, dialect, {}, false, bytes);
      break;
    case Category::AlphanumericEdited:
      editText(format, dialect, "", bytes);
      break;
    case Category::National:
      for (size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = index % 2 == 0 && dialect.isIbm() ? '\0' : ' ';
      }
      break;
    case Category::Float:
    case Category::Pointer:
      bytes.assign(format.size, '\0');
      break;
    default:
      break;
  }
  return bytes;
}

}  // namespace cobeq::storage
