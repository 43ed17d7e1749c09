// COMP-1 and COMP-2: IBM's hexadecimal floating point, and IEEE 754 under GnuCOBOL.
#include <bit>
#include <cmath>
#include <limits>

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::storage {
namespace {

constexpr int hexExponentBias = 64;
constexpr int doubleBits = std::numeric_limits<double>::digits;

uint64_t readWord(const Format& format, ByteView bytes) {
  uint64_t word = 0;
  for (size_t index = 0; index < bytes.size(); ++index) {
    const char byte = bytes[format.littleEndian ? bytes.size() - 1 - index : index];
    word = word << 8 | static_cast<uint8_t>(byte);
  }
  return word;
}

void writeWord(const Format& format, uint64_t word, ByteSpan out) {
  for (size_t index = 0; index < out.size(); ++index, word >>= 8) {
    out[format.littleEndian ? index : out.size() - 1 - index] = static_cast<char>(word);
  }
}

/// fraction * 2^exponent, exactly.
Decimal timesPowerOfTwo(int64_t fraction, int exponent) {
  if (fraction == 0) return {};
  const int evenBits = std::countr_zero(static_cast<uint64_t>(fraction));
  fraction >>= evenBits;
  exponent += evenBits;
  if (exponent >= 0) return {fraction * Integer(2).power(exponent), 0};
  return {fraction * Integer(5).power(-exponent), -exponent};
}

/// A positive number, cut to fraction * 2^exponent with the fraction from 2^61 to below 2^62.
struct Binary {
  uint64_t fraction;
  int exponent;
};

Binary toBinary(const Decimal& value) {
  Integer numerator = value.units.abs();
  Integer denominator = 1;
  (value.scale < 0 ? numerator : denominator) *= Integer(10).power(std::abs(value.scale));
  // The estimate leaves between 63 and 69 bits in the quotient.
  int exponent = static_cast<int>((value.units.digitCount() - value.scale) * 3.321928) - 68;
  (exponent < 0 ? numerator : denominator) *= Integer(2).power(std::abs(exponent));
  Integer fraction = numerator / denominator;
  for (; fraction >= uint64_t{1} << 62; ++exponent) fraction = fraction / 2;
  return {static_cast<uint64_t>(fraction.toInt64()), exponent};
}

std::optional<uint64_t> hexFloatWord(const Binary& value, int fractionBits) {
  int exponent = (value.exponent + 62 + 3) >> 2;
  const int dropped = 4 * exponent - fractionBits - value.exponent;
  uint64_t fraction = ((value.fraction >> (dropped - 1)) + 1) >> 1;
  if (fraction >> fractionBits != 0) {
    fraction >>= 4;
    ++exponent;
  }
  if (exponent >= hexExponentBias) return std::nullopt;
  if (exponent < -hexExponentBias) return 0;
  return static_cast<uint64_t>(exponent + hexExponentBias) << fractionBits | fraction;
}

/// GnuCOBOL cuts a decimal to a double, and rounds that to a float.
std::optional<uint64_t> ieeeWord(const Binary& value, bool isLong) {
  const int dropped = 62 - doubleBits;
  const double cut =
      std::ldexp(static_cast<double>(value.fraction >> dropped), value.exponent + dropped);
  if (isLong) return std::isinf(cut) ? std::nullopt : std::optional(std::bit_cast<uint64_t>(cut));
  if (cut > std::numeric_limits<float>::max()) return std::nullopt;
  return std::bit_cast<uint32_t>(static_cast<float>(cut));
}

}  // namespace

std::optional<Decimal> decodeFloat(const Format& format, const Dialect& dialect, ByteView bytes) {
  const uint64_t word = readWord(format, bytes);
  if (dialect.isIbm()) {
    const int fractionBits = 8 * static_cast<int>(format.size) - 8;
    const auto fraction = static_cast<int64_t>(word & ((uint64_t{1} << fractionBits) - 1));
    const auto head = static_cast<int>(word >> fractionBits);
    return timesPowerOfTwo(head >= 0x80 ? -fraction : fraction,
                           4 * ((head & 0x7F) - hexExponentBias) - fractionBits);
  }
  // GnuCOBOL reads a COMP-2 of spaces as zero.
  if (bytes == "        ") return Decimal{};
  const double value = format.size == 8 ? std::bit_cast<double>(word)
                                        : std::bit_cast<float>(static_cast<uint32_t>(word));
  if (!std::isfinite(value)) return std::nullopt;
  int exponent = 0;
  const double fraction = std::ldexp(std::frexp(value, &exponent), doubleBits);
  return timesPowerOfTwo(static_cast<int64_t>(fraction), exponent - doubleBits);
}

bool encodeFloat(const Format& format, const Dialect& dialect, const Decimal& value, ByteSpan out) {
  std::optional<uint64_t> word = 0;
  const int bits = 8 * static_cast<int>(format.size);
  if (!value.units.isZero()) {
    const Binary binary = toBinary(value);
    word = dialect.isIbm() ? hexFloatWord(binary, bits - 8) : ieeeWord(binary, bits == 64);
  }
  if (!word) return false;
  const bool negative = value.units.sign() < 0 && *word != 0;
  writeWord(format, *word | uint64_t{negative} << (bits - 1), out);
  return true;
}

}  // namespace cobeq::storage
