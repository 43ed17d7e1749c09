#include "cobeq/front/storage/numbers.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace cobeq::storage {
namespace {

constexpr int wordDigits = 18;
constexpr std::string_view positivePunches = "{ABCDEFGHI";
constexpr std::string_view negativePunches = "}JKLMNOPQR";

uint8_t byteAt(ByteView bytes, size_t index) { return static_cast<uint8_t>(bytes[index]); }

/// The number whose digits are digitAt(0) to digitAt(count - 1).
template <typename DigitAt>
Integer gatherDigits(int count, const DigitAt& digitAt) {
  const auto word = [&digitAt](int from, int to) {
    uint64_t value = 0;
    for (int index = from; index < to; ++index) value = value * 10 + digitAt(index);
    return value;
  };
  Integer units = word(0, std::min(count, wordDigits));
  for (int from = wordDigits; from < count; from += wordDigits) {
    const int to = std::min(count, from + wordDigits);
    units = units * Integer::powerOfTen(to - from) + word(from, to);
  }
  return units;
}

/// Calls put(index, digit) for the low `count` digits of the magnitude, from the last one.
template <typename Put>
void scatterDigits(const Integer& units, int count, const Put& put) {
  const auto putWord = [&put](int64_t word, int from, int to) {
    auto magnitude = word < 0 ? -static_cast<uint64_t>(word) : static_cast<uint64_t>(word);
    for (int index = to - 1; index >= from; --index, magnitude /= 10) {
      put(index, static_cast<uint8_t>(magnitude % 10));
    }
  };
  if (units.fitsInt64()) return putWord(units.toInt64(), 0, count);
  const Integer& chunk = Integer::powerOfTen(wordDigits);
  Integer rest = units;
  for (int to = count; to > 0; to -= wordDigits, rest = rest / chunk) {
    putWord((rest % chunk).toInt64(), std::max(0, to - wordDigits), to);
  }
}

/// Where a zoned item keeps its digits and its sign.
struct Zones {
  int first;
  int sign;
  bool separate;
};

Zones zonesOf(const Format& format) {
  switch (format.sign) {
    case SignPosition::Leading:
      return {0, 0, false};
    case SignPosition::LeadingSeparate:
      return {1, 0, true};
    case SignPosition::TrailingSeparate:
      return {0, format.digits, true};
    default:
      return {0, format.digits - 1, false};
  }
}

void readIbmSign(const Format& format, const Dialect& dialect, int code, DecodedNumber& number) {
  const bool preferred = format.isSigned ? code == 0xC || code == 0xD : code == 0xF;
  number.valid &= preferred || (code == 0xF && dialect.numproc == Numproc::NoPfd);
  number.negative = format.isSigned && (code == 0xD || code == 0xB);
  // The sign of an unsigned zoned item is made F before it is used.
  number.dataException |= code < 0xA && (format.isSigned || format.usage == Usage::Packed);
}

void readSeparateSign(const Dialect& dialect, uint8_t sign, DecodedNumber& number) {
  number.negative = sign == dialect.codePage.of('-');
  number.valid &= number.negative || sign == dialect.codePage.of('+');
}

DecodedNumber decodeIbmZoned(const Format& format, const Dialect& dialect, ByteView bytes) {
  const Zones zones = zonesOf(format);
  bool badZone = false;
  bool badDigit = false;
  DecodedNumber number{gatherDigits(format.digits, [&](int index) {
    const uint8_t byte = byteAt(bytes, zones.first + index);
    badZone |= byte < 0xF0 && zones.first + index != zones.sign;
    badDigit |= (byte & 0xF) > 9;
    return byte & 0xF;
  })};
  number.valid = !badZone && !badDigit;
  number.dataException = badDigit;
  if (zones.separate) {
    readSeparateSign(dialect, byteAt(bytes, zones.sign), number);
  } else {
    readIbmSign(format, dialect, byteAt(bytes, zones.sign) >> 4, number);
  }
  if (number.negative) number.units = -number.units;
  return number;
}

/// GnuCOBOL's arithmetic takes each byte less '0' as a digit, in a 64-bit word that wraps.
Integer magnitudeOfBadDigits(ByteView digits) {
  while (digits.size() > 1 && (digits[0] & 0xF) == 0) digits.remove_prefix(1);
  if (digits.size() >= 20) {
    if (std::ranges::any_of(digits, [](char byte) { return (byte & 0xF) > 9; })) return 0;
    return gatherDigits(static_cast<int>(digits.size()), [&](int i) { return digits[i] & 0xF; });
  }
  uint64_t word = 0;
  for (const char byte : digits) word = word * 10 + static_cast<uint8_t>(byte) - '0';
  return word;
}

DecodedNumber decodeGnuZoned(const Format& format, const Dialect& dialect, ByteView bytes) {
  const Zones zones = zonesOf(format);
  const uint8_t sign = byteAt(bytes, zones.sign);
  DecodedNumber number;
  int punchedAt = -1;
  int punched = 0;
  if (zones.separate) {
    readSeparateSign(dialect, sign, number);
  } else if (format.isSigned && sign != ' ' && (sign < '0' || sign > '9')) {
    punchedAt = zones.sign;
    number.negative = sign == '}' || (sign >= 'J' && sign <= 'R');
    if (sign >= 'A' && sign <= 'R') {
      punched = (sign - 'A') % 9 + 1;
    } else if (sign != '{' && sign != '}') {
      number.valid = false;
      punched = (sign & 0xF) > 9 ? 0 : sign & 0xF;
    }
  }
  const ByteView digits = bytes.substr(zones.first, format.digits);
  bool badDigit = false;
  number.units = gatherDigits(format.digits, [&](int index) {
    const auto digit = static_cast<uint8_t>(index == punchedAt ? punched : digits[index] - '0');
    badDigit |= digit > 9;
    return digit;
  });
  if (badDigit) {
    Bytes plain(digits);
    if (punchedAt >= 0) plain[punchedAt] = static_cast<char>('0' + punched);
    number.valid = false;
    number.units = magnitudeOfBadDigits(plain);
  }
  if (number.negative) number.units = -number.units;
  // LOW-VALUE and HIGH-VALUE count as less and as more than the item can hold.
  if (!number.valid && (digits[0] == '\0' || digits[0] == '\xFF')) {
    number.negative = digits[0] == '\0';
    number.units = Integer::powerOfTen(format.digits) * (number.negative ? -1 : 1);
  }
  return number;
}

DecodedNumber decodePacked(const Format& format, const Dialect& dialect, ByteView bytes) {
  const int padding = 1 - format.digits % 2;
  bool badDigit = byteAt(bytes, 0) >= 0xA0;
  DecodedNumber number{gatherDigits(format.digits, [&](int index) {
    const unsigned nibble = index + padding;
    const int digit = (byteAt(bytes, nibble / 2) >> (nibble % 2 == 0 ? 4 : 0)) & 0xF;
    badDigit |= digit > 9;
    return digit;
  })};
  number.valid = !badDigit;
  const int sign = bytes.back() & 0xF;
  if (dialect.isIbm()) {
    number.dataException = badDigit;
    readIbmSign(format, dialect, sign, number);
    number.hasOnlySpareDigit = number.valid && padding == 1 && byteAt(bytes, 0) >= 0x10;
    number.valid &= !number.hasOnlySpareDigit;
  } else {
    number.negative = format.isSigned && sign == 0xD;
    number.valid &= sign == 0xF || (format.isSigned && (sign == 0xC || sign == 0xD));
  }
  if (number.negative) number.units = -number.units;
  return number;
}

DecodedNumber decodeBinary(const Format& format, ByteView bytes) {
  const size_t size = bytes.size();
  uint64_t word = 0;
  for (size_t index = 0; index < size; ++index) {
    word = word << 8 | byteAt(bytes, format.littleEndian ? size - 1 - index : index);
  }
  if (!format.isSigned) return {word};
  const size_t unused = 64 - 8 * size;
  const int64_t value = static_cast<int64_t>(word << unused) >> unused;
  return {value, value < 0};
}

void encodeZoned(const Format& format, const Dialect& dialect, const Integer& units, bool negative,
                 ByteSpan out) {
  const Zones zones = zonesOf(format);
  const uint8_t zero = dialect.codePage.of('0');
  char* const digits = out.data() + zones.first;
  scatterDigits(units, format.digits, [digits, zero](int index, uint8_t digit) {
    digits[index] = static_cast<char>(zero + digit);
  });
  if (!format.isSigned) return;
  out[zones.sign] =
      static_cast<char>(zones.separate ? dialect.codePage.of(negative ? '-' : '+')
                                       : overpunch(dialect, out[zones.sign] & 0xF, negative));
}

void encodePacked(const Format& format, const Integer& units, bool negative, ByteSpan out) {
  std::array<uint8_t, 40> nibbles{};
  const int padding = 1 - format.digits % 2;
  scatterDigits(units, format.digits,
                [&](int index, uint8_t digit) { nibbles[index + padding] = digit; });
  nibbles[format.digits + padding] = !format.isSigned ? 0xF : negative ? 0xD : 0xC;
  for (size_t index = 0; index < out.size(); ++index) {
    out[index] = static_cast<char>(nibbles[2 * index] << 4 | nibbles[2 * index + 1]);
  }
}

void encodeBinary(const Format& format, const Integer& units, ByteSpan out) {
  auto word = static_cast<uint64_t>(units.toInt64());
  if (!units.fitsInt64()) word = (units + INT64_MIN).toInt64() + (uint64_t{1} << 63);
  for (size_t index = 0; index < out.size(); ++index, word >>= 8) {
    out[format.littleEndian ? index : out.size() - 1 - index] = static_cast<char>(word);
  }
}

}  // namespace

DecodedNumber decodeNumber(const Format& format, const Dialect& dialect, ByteView bytes) {
  assert(format.isNumeric() && bytes.size() == format.size);
  if (format.usage == Usage::Packed) return decodePacked(format, dialect, bytes);
  if (format.isBinary()) return decodeBinary(format, bytes);
  return dialect.isIbm() ? decodeIbmZoned(format, dialect, bytes)
                         : decodeGnuZoned(format, dialect, bytes);
}

void encodeNumber(const Format& format, const Dialect& dialect, const Integer& units, ByteSpan out,
                  bool negativeZero) {
  assert(format.isNumeric() && out.size() == format.size);
  const bool negative = units.sign() < 0 || (negativeZero && units.isZero());
  if (format.usage == Usage::Packed) {
    encodePacked(format, units, negative, out);
  } else if (format.isBinary()) {
    encodeBinary(format, units, out);
  } else {
    encodeZoned(format, dialect, units, negative, out);
  }
}

uint8_t overpunch(const Dialect& dialect, int digit, bool negative) {
  if (dialect.isIbm()) return (negative ? 0xD0 : 0xC0) + digit;
  return (negative ? negativePunches : positivePunches)[digit];
}

}  // namespace cobeq::storage
