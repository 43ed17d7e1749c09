#include "ops/word_codec.hpp"

namespace cobeq::machine {
namespace {

using storage::SignPosition;

/// The digit in a byte with an overpunched sign, which is above 9 if the byte is unusual.
unsigned punchedDigit(const storage::Dialect& dialect, uint8_t byte, bool& negative) {
  if (dialect.isIbm()) {
    const int zone = byte >> 4;
    negative = zone == 0xD;
    const bool isUsual =
        zone == 0xC || zone == 0xD || (zone == 0xF && dialect.numproc == storage::Numproc::NoPfd);
    return isUsual ? byte & 0xF : 10;
  }
  negative = byte == '}' || (byte >= 'J' && byte <= 'R');
  if (byte >= 'A' && byte <= 'R') return (byte - 'A') % 9 + 1;
  return byte == '{' || byte == '}' ? 0 : 10;
}

bool readZoned(const storage::Format& format, const storage::Dialect& dialect, const char* bytes,
               int64_t& units) {
  const unsigned zero = dialect.codePage.of('0');
  if (!format.isSigned) return readDigitWord(bytes, format.size, zero, units);
  if (format.sign == SignPosition::Leading) return false;
  const bool leads = format.sign == SignPosition::LeadingSeparate;
  if (!readDigitWord(bytes + (leads ? 1 : 0), format.size - 1, zero, units)) return false;
  const auto sign = static_cast<uint8_t>(bytes[leads ? 0 : format.size - 1]);
  bool negative = sign == dialect.codePage.of('-');
  if (format.sign == SignPosition::Trailing) {
    const unsigned digit = punchedDigit(dialect, sign, negative);
    if (digit > 9) return false;
    units = units * 10 + digit;
  } else if (!negative && sign != dialect.codePage.of('+')) {
    return false;
  }
  if (negative) units = -units;
  return !negative || units != 0;
}

bool readPacked(const storage::Format& format, const storage::Dialect& dialect,
                storage::ByteView bytes, int64_t& units) {
  if (format.digits % 2 == 0 && static_cast<uint8_t>(bytes[0]) > 9) return false;
  units = 0;
  for (const uint8_t byte : bytes.substr(0, bytes.size() - 1)) {
    if (byte >= 0xA0 || (byte & 0xF) > 9) return false;
    units = units * 100 + int64_t{byte >> 4} * 10 + (byte & 0xF);
  }
  const auto last = static_cast<uint8_t>(bytes.back());
  if (last >= 0xA0) return false;
  units = units * 10 + (last >> 4);
  const int sign = last & 0xF;
  if (sign == 0xF) return !format.isSigned || dialect.numproc == storage::Numproc::NoPfd;
  if (sign == 0xD) units = -units;
  return format.isSigned && (sign == 0xC || (sign == 0xD && units != 0));
}

int64_t readBinary(const storage::Format& format, const char* bytes) {
  const size_t size = format.size;
  uint64_t word = 0;
  for (size_t at = 0; at < size; ++at)
    word = word << 8 | static_cast<uint8_t>(bytes[format.littleEndian ? size - 1 - at : at]);
  const size_t unused = format.isSigned ? 64 - 8 * size : 0;
  return static_cast<int64_t>(word << unused) >> unused;
}

}  // namespace

bool readWord(const storage::Format& format, const storage::Dialect& dialect, const char* bytes,
              int64_t& units) {
  if (format.usage == storage::Usage::Display) return readZoned(format, dialect, bytes, units);
  if (format.usage == storage::Usage::Packed)
    return readPacked(format, dialect, {bytes, format.size}, units);
  units = readBinary(format, bytes);
  return true;
}

void writeWord(const storage::Format& format, const storage::Dialect& dialect, int64_t units,
               char* bytes) {
  const uint32_t size = format.size;
  if (format.isBinary()) {
    for (size_t at = 0; at < size; ++at, units >>= 8)
      bytes[format.littleEndian ? at : size - 1 - at] = static_cast<char>(units & 0xFF);
    return;
  }
  auto rest = static_cast<uint64_t>(std::abs(units));
  if (format.usage == storage::Usage::Packed) {
    const unsigned sign = !format.isSigned ? 0xF : units < 0 ? 0xD : 0xC;
    bytes[size - 1] = static_cast<char>(rest % 10 << 4 | sign);
    rest /= 10;
    for (size_t at = size - 1; at-- > 0; rest /= 100)
      bytes[at] = static_cast<char>(rest % 100 / 10 << 4 | rest % 10);
    return;
  }
  const bool signLeads = format.sign == SignPosition::LeadingSeparate;
  writeDigitWord(bytes + (format.isSigned && signLeads ? 1 : 0), format.digits,
                 dialect.codePage.of('0'), rest);
  if (!format.isSigned) return;
  char& sign = bytes[signLeads || format.sign == SignPosition::Leading ? 0 : size - 1];
  sign = static_cast<char>(format.sign <= SignPosition::Leading
                               ? storage::overpunch(dialect, sign & 0xF, units < 0)
                               : dialect.codePage.of(units < 0 ? '-' : '+'));
}

storage::DecodedNumber decodeQuickly(const storage::Format& format, const storage::Dialect& dialect,
                                     storage::ByteView bytes) {
  int64_t units = 0;
  if (isWordFormat(format) && readWord(format, dialect, bytes.data(), units))
    return {units, units < 0};
  return storage::decodeNumber(format, dialect, bytes);
}

void encodeQuickly(const storage::Format& format, const storage::Dialect& dialect,
                   const Integer& units, storage::ByteSpan out, bool negativeZero) {
  if (isWordFormat(format) && !negativeZero)
    return writeWord(format, dialect, units.toInt64(), out.data());
  storage::encodeNumber(format, dialect, units, out, negativeZero);
}

}  // namespace cobeq::machine
