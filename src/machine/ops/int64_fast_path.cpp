#include "ops/int64_fast_path.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Combine;
using program::ExprKind;
using storage::Category;
using storage::Format;
using storage::Usage;

constexpr int wordDigits = 18;
/// IBM carries at least so many digits of an intermediate result.
constexpr int carriedDigits = 30;

constexpr auto tenTo = [] {
  std::array<int64_t, wordDigits + 1> powers{1};
  for (size_t at = 1; at < powers.size(); ++at) powers[at] = powers[at - 1] * 10;
  return powers;
}();

bool isShort(int64_t units, int digits = wordDigits) {
  return units < tenTo[digits] && units > -tenTo[digits];
}

inline bool isWordItem(const Ref& ref) {
  const Format& format = *ref.format;
  return format.isNumeric() && format.digits <= wordDigits && ref.extent.size == format.size &&
         format.sign == storage::SignPosition::Trailing && !gnucobol::hasP(format);
}

/// The digit in the last byte of a signed zoned item, which is above 9 if the byte is unusual.
unsigned punchedDigit(const Run& run, uint8_t byte, bool& negative) {
  if (run.isIbm) {
    const int zone = byte >> 4;
    negative = zone == 0xD;
    const bool isUsual = zone == 0xC || zone == 0xD ||
                         (zone == 0xF && run.dialect().numproc == storage::Numproc::NoPfd);
    return isUsual ? byte & 0xF : 10;
  }
  negative = byte == '}' || (byte >= 'J' && byte <= 'R');
  if (byte >= 'A' && byte <= 'R') return (byte - 'A') % 9 + 1;
  return byte == '{' || byte == '}' ? 0 : 10;
}

bool readZoned(const Run& run, const Format& format, ByteView bytes, int64_t& units) {
  const unsigned zero = run.codePage.of('0');
  const size_t plain = bytes.size() - (format.isSigned ? 1 : 0);
  units = 0;
  for (size_t at = 0; at < plain; ++at) {
    const unsigned digit = static_cast<uint8_t>(bytes[at]) - zero;
    if (digit > 9) return false;
    units = units * 10 + digit;
  }
  if (!format.isSigned) return true;
  bool negative = false;
  const unsigned digit = punchedDigit(run, bytes.back(), negative);
  if (digit > 9) return false;
  units = (units * 10 + digit) * (negative ? -1 : 1);
  return !negative || units != 0;
}

bool readPacked(const Run& run, const Format& format, ByteView bytes, int64_t& units) {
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
  if (sign == 0xF) return !format.isSigned || run.dialect().numproc == storage::Numproc::NoPfd;
  if (sign == 0xD) units = -units;
  return format.isSigned && (sign == 0xC || (sign == 0xD && units != 0));
}

bool readBinary(const Format& format, ByteView bytes, int64_t& units) {
  const size_t size = bytes.size();
  if (size == 8 && !format.isSigned) return false;
  uint64_t word = 0;
  for (size_t at = 0; at < size; ++at) {
    word = word << 8 | static_cast<uint8_t>(bytes[format.littleEndian ? size - 1 - at : at]);
  }
  const size_t unused = format.isSigned ? 64 - 8 * size : 0;
  units = static_cast<int64_t>(word << unused) >> unused;
  return isShort(units, format.usage == Usage::Binary ? format.digits : wordDigits);
}

bool rescale(Word& word, int scale, bool rounded = false) {
  const int shift = scale - word.scale;
  word.scale = scale;
  if (shift == 0) return true;
  if (shift > wordDigits || shift < -wordDigits) return false;
  if (shift > 0) {
    return !__builtin_mul_overflow(word.units, tenTo[shift], &word.units) && isShort(word.units);
  }
  const int64_t half = rounded ? tenTo[-shift] / 2 : 0;
  word.units = (word.units + (word.units < 0 ? -half : half)) / tenTo[-shift];
  return true;
}

bool fits(const Ref& to, int64_t units) {
  const Format& format = *to.format;
  if (!isWordItem(to) || !isShort(units, format.digits)) return false;
  if (units < 0 && !format.isSigned) return false;
  return !format.fillsBytes || std::abs(units) >> (8 * format.size - 1) == 0;
}

void write(Run& run, const Ref& to, int64_t units) {
  const Format& format = *to.format;
  const storage::ByteSpan out = run.memory.overwrite(to.extent);
  if (format.isBinary()) {
    for (size_t at = 0; at < out.size(); ++at, units >>= 8)
      out[format.littleEndian ? at : out.size() - 1 - at] = static_cast<char>(units & 0xFF);
    return;
  }
  auto rest = static_cast<uint64_t>(std::abs(units));
  if (format.usage == Usage::Packed) {
    out.back() = static_cast<char>(rest % 10 << 4 | (!format.isSigned ? 0xF
                                                     : units < 0      ? 0xD
                                                                      : 0xC));
    rest /= 10;
    for (size_t at = out.size() - 1; at-- > 0; rest /= 100)
      out[at] = static_cast<char>(rest % 100 / 10 << 4 | rest % 10);
    return;
  }
  if (format.usage != Usage::Display)
    return storage::encodeNumber(format, run.dialect(), units, out);
  const uint8_t zero = run.codePage.of('0');
  for (size_t at = out.size(); at-- > 0; rest /= 10) out[at] = static_cast<char>(zero + rest % 10);
  if (!format.isSigned) return;
  out.back() = static_cast<char>(storage::overpunch(run.dialect(), out.back() & 0xF, units < 0));
}

Number numberOf(const Word& word) { return {word.units, word.scale, word.integerPlaces}; }

bool moveNumber(Run& run, WordReader& reader, const program::Expr& expr, const Ref& from,
                const Ref& to) {
  Word value;
  if (from.format == nullptr) {
    if (!literalWord(expr, value)) return false;
  } else if (haveOneLayout(*from.format, *to.format)) {
    if (run.isIbm && !reader.read(from, value)) return false;
    reader.report();
    run.memory.copy(to.extent.address, from.extent.address, to.extent.size);
    return true;
  } else if (!reader.read(from, value)) {
    return false;
  }
  Word scaled = value;
  if (value.units < 0 || !isWordItem(to) || !rescale(scaled, to.format->scale)) return false;
  reader.report();
  if (run.options.observer != nullptr || !writeWord(run, to, scaled.units)) {
    store(run, numberOf(value), to, {.isMove = true});
  }
  return true;
}

}  // namespace

bool literalWord(const program::Expr& expr, Word& word) {
  if (expr.kind == ExprKind::Zero) {
    word = {0, 0, 1};
    return true;
  }
  word = {expr.number.units.toInt64(), expr.number.scale,
          std::max(expr.digits - expr.number.scale, 0)};
  // GnuCOBOL has faults with negative literals.
  return expr.kind == ExprKind::Number && !expr.floating && word.units >= 0 && isShort(word.units);
}

bool WordReader::read(const Ref& ref, Word& word) const {
  if (!isWordItem(ref) || !run_.memory.isSetAndConcrete(ref.extent)) return false;
  const Format& format = *ref.format;
  const ByteView bytes = run_.memory.view(ref.extent);
  word.scale = format.scale;
  word.integerPlaces = std::max(format.digits - format.scale, 0);
  if (format.usage == Usage::Display) return readZoned(run_, format, bytes, word.units);
  return format.usage == Usage::Packed ? readPacked(run_, format, bytes, word.units)
                                       : readBinary(format, bytes, word.units);
}

bool WordReader::evaluate(program::ExprId id, Word& word) {
  const program::Expr& expr = run_.program.exprs[id];
  switch (expr.kind) {
    case ExprKind::Read: {
      Ref ref;
      return locate(expr.place, ref) && read(ref, word);
    }
    case ExprKind::Add:
    case ExprKind::Subtract:
    case ExprKind::Multiply: {
      Word right;
      return evaluate(expr.left, word) && evaluate(expr.right, right) &&
             apply(expr.kind, word, right);
    }
    default:
      return literalWord(expr, word);
  }
}

bool WordReader::apply(ExprKind kind, Word& left, Word right) const {
  if (kind == ExprKind::Multiply) {
    if (__builtin_mul_overflow(left.units, right.units, &left.units)) return false;
    left.scale += right.scale;
    left.integerPlaces += right.integerPlaces;
  } else {
    if (!align(left, right)) return false;
    left.units += kind == ExprKind::Subtract ? -right.units : right.units;
    left.integerPlaces = std::max(left.integerPlaces, right.integerPlaces) + 1;
  }
  return isShort(left.units) &&
         (run_.isIbm ? left.integerPlaces : 0) + std::max(left.scale, 0) <= carriedDigits;
}

bool WordReader::evaluateWithin(program::ExprId id, uint32_t highest, uint32_t& value) {
  Word word;
  if (!evaluate(id, word) || word.scale != 0) return false;
  value = static_cast<uint32_t>(word.units);
  return word.units >= 1 && word.units <= highest;
}

bool WordReader::applyVariableParts(program::PlaceId id, Ref& ref) {
  const program::Place& place = run_.program.places[id];
  if (!place.movedBy.empty() || !place.shortenedBy.empty()) return false;
  Extent& extent = ref.extent;
  uint32_t row = 0;
  uint32_t shift = 0;
  const auto first = extent.address;
  for (const program::Subscript& subscript : place.subscripts) {
    shift = extent.address - first;
    if (!evaluateWithin(subscript.value, subscript.count, row)) return false;
    extent.address += (row - 1) * subscript.stride;
  }
  if (row != 0 && run_.options.observer != nullptr) {
    if (count_ == rows_.size()) return false;
    rows_[count_++] = {id.index, row, shift};
  }
  if (!place.sliceStart) return true;
  uint32_t start = 0;
  if (ref.format->category == Category::National ||
      !evaluateWithin(place.sliceStart, extent.size, start)) {
    return false;
  }
  extent = {extent.address + start - 1, extent.size - start + 1};
  return !place.sliceLength || evaluateWithin(place.sliceLength, extent.size, extent.size);
}

void WordReader::reportRows() const {
  for (uint32_t at = 0; at < count_; ++at) {
    run_.options.observer->indexed(run_.outcome.at, program::PlaceId(rows_[at].place),
                                   rows_[at].row, rows_[at].shift);
  }
}

bool align(Word& left, Word& right) {
  const int scale = std::max(left.scale, right.scale);
  return rescale(left, scale) && rescale(right, scale);
}

bool writeWord(Run& run, const Ref& to, int64_t units) {
  if (!fits(to, units)) return false;
  write(run, to, units);
  return true;
}

bool performOnWords(Run& run, const program::Compute& operation) {
  if (operation.receivers.size() != 1 || operation.remainder || operation.guarded) return false;
  const program::Receiver& receiver = operation.receivers.front();
  WordReader reader(run);
  Word value;
  Ref to;
  if (!reader.evaluate(operation.value, value) || !reader.locate(receiver.place, to)) return false;
  if (receiver.combine != Combine::Replace) {
    const Word operand = value;
    if (receiver.combine == Combine::Divide || !reader.read(to, value) ||
        !reader.apply(operatorOf(receiver.combine), value, operand)) {
      return false;
    }
    // GnuCOBOL's sums have ways of their own beyond the item's digits.
    if (!run.isIbm && !fits(to, value.units)) return false;
  }
  Word scaled = value;
  if (!rescale(scaled, to.format->scale, receiver.rounded) || !fits(to, scaled.units)) return false;
  reader.report();
  if (run.options.observer == nullptr) {
    write(run, to, scaled.units);
  } else {
    store(run, numberOf(value), to, {.rounded = receiver.rounded});
  }
  if (!operation.keepsRaised) run.raised = 0;
  return true;
}

bool moveOnWords(Run& run, const program::Move& operation) {
  if (operation.to.size() != 1) return false;
  const program::Expr& expr = run.program.exprs[operation.from];
  WordReader reader(run);
  Ref from;
  Ref to;
  if (expr.kind == ExprKind::Read && !reader.locate(expr.place, from)) return false;
  if (!reader.locate(operation.to.front(), to)) return false;
  if (to.format->isNumeric()) return moveNumber(run, reader, expr, from, to);
  const bool isText = from.format != nullptr
                          ? isPlainText(*from.format)
                          : expr.kind == ExprKind::Text || expr.kind == ExprKind::Repeat;
  if (!isText || expr.national || !isPlainText(*to.format)) return false;
  reader.report();
  copyText(run, from.format != nullptr ? Text{nullptr, from.extent} : literalText(expr), to.extent);
  return true;
}

}  // namespace cobeq::machine
