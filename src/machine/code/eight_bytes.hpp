// Short items as one machine word, so that no loop depends on their size. Each function touches the
// eight bytes before an item's end, which storage has for every item, since the clock lies first.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "ops/word_codec.hpp"

namespace cobeq::machine {

inline constexpr uint64_t eachByte = 0x0101010101010101;

inline uint64_t bigEndian(uint64_t word) {
  return std::endian::native == std::endian::little ? __builtin_bswap64(word) : word;
}
/// `size` is from 1 to 8.
inline uint64_t lowBytes(uint32_t size) { return UINT64_MAX >> (64 - 8 * size); }

inline uint64_t wordBefore(const char* end) {
  uint64_t word = 0;
  std::memcpy(&word, end - 8, 8);
  return bigEndian(word);
}

/// From 1 to 8 bytes, as a number in base 256.
inline uint64_t lastBytes(const char* bytes, uint32_t size) {
  return wordBefore(bytes + size) & lowBytes(size);
}

inline bool readDigitsAtOnce(const char* bytes, uint32_t size, unsigned zero, int64_t& units) {
  if (size > 8) return readDigitWord(bytes, size, zero, units);
  const uint64_t digits = (wordBefore(bytes + size) ^ (zero * eachByte)) & lowBytes(size);
  const uint64_t pairs = ((digits >> 8) * 10 + digits) & 0x00FF00FF00FF00FF;
  const uint64_t fours = ((pairs >> 16) * 100 + pairs) & 0x0000FFFF0000FFFF;
  units = static_cast<int64_t>((fours >> 32) * 10000 + (fours & 0xFFFF));
  return ((digits | (digits + 6 * eachByte)) & (0xF0 * eachByte)) == 0;
}

/// The magnitude has at most `size` digits.
inline void writeDigitsAtOnce(char* bytes, uint32_t size, unsigned zero, uint64_t magnitude) {
  if (size > 8) return writeDigitWord(bytes, size, zero, magnitude);
  const uint64_t fours = (magnitude / 10000) << 32 | magnitude % 10000;
  // These products and shifts divide each part by 100, and then by 10.
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  const uint64_t pairs = hundreds << 16 | (fours - hundreds * 100);
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  const uint64_t digits = (tens << 8 | (pairs - tens * 10)) + zero * eachByte;
  const uint64_t word =
      bigEndian((wordBefore(bytes + size) & ~lowBytes(size)) | (digits & lowBytes(size)));
  std::memcpy(bytes + size - 8, &word, 8);
}

/// As memcpy, without its call for up to 16 bytes. It touches no others.
inline void copyFewBytes(char* to, const char* from, size_t size) {
  if (size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

}  // namespace cobeq::machine
