// Numbers of at most 18 digits to bytes and back, in machine words. Bytes that are anything but the
// usual spelling of a number are left to front/storage, and so is a negative zero.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::machine {

inline constexpr int wordDigits = 18;

inline bool isWordFormat(const storage::Format& format) {
  if (format.isBinary()) return format.isNumeric() && (format.isSigned || format.size < 8);
  return format.isNumeric() && format.digits <= wordDigits;
}

/// `zero` is the code page's byte for 0.
inline bool readDigitWord(const char* bytes, uint32_t size, unsigned zero, int64_t& units) {
  uint64_t word = 0;
  bool isBad = false;
  for (uint32_t at = 0; at < size; ++at) {
    const unsigned digit = static_cast<uint8_t>(bytes[at]) - zero;
    isBad |= digit > 9;
    word = word * 10 + digit;
  }
  units = static_cast<int64_t>(word);
  return !isBad;
}

inline void writeDigitWord(char* bytes, uint32_t size, unsigned zero, uint64_t magnitude) {
  for (uint32_t at = size; at-- > 0; magnitude /= 10)
    bytes[at] = static_cast<char>(zero + magnitude % 10);
}

/// The format `isWordFormat`.
bool readWord(const storage::Format& format, const storage::Dialect& dialect, const char* bytes,
              int64_t& units);
/// The format `isWordFormat`, and can hold the units.
void writeWord(const storage::Format& format, const storage::Dialect& dialect, int64_t units,
               char* bytes);

/// As front/storage does both, but quickly for the usual numbers.
storage::DecodedNumber decodeQuickly(const storage::Format& format, const storage::Dialect& dialect,
                                     storage::ByteView bytes);
void encodeQuickly(const storage::Format& format, const storage::Dialect& dialect,
                   const Integer& units, storage::ByteSpan out, bool negativeZero);

}  // namespace cobeq::machine
