#include "gnucobol/faults.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/core/gnucobol.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/refusals.hpp"

namespace cobeq::machine::gnucobol {
namespace {

using core::gnucobol::fitsWord;
using core::gnucobol::isPlainSum;
using core::gnucobol::isUnsignedZoned;
using storage::Usage;

/// The address of the byte that should have an overpunched sign, if it has none.
std::optional<uint32_t> unpunchedByte(const Run& run, const Ref& item) {
  const storage::Format& format = *item.format;
  if (!core::gnucobol::isPunched(format)) return std::nullopt;
  const uint32_t at = format.sign == storage::SignPosition::Leading ? 0 : item.extent.size - 1;
  const ByteView bytes = run.memory.view(item.extent);
  const bool isPunched =
      (bytes[at] >= 'A' && bytes[at] <= 'R') || bytes[at] == '{' || bytes[at] == '}';
  const bool isFigurative = bytes[0] == '\0' || bytes[0] == '\xFF';
  return isPunched || isFigurative ? std::nullopt : std::optional(item.extent.address + at);
}

/// Counts a digit that `storeUncheckedSum` left in a packed item's spare half-byte.
void countSpareDigit(const storage::Format& format, ByteView bytes, Number& number) {
  const int spare = static_cast<uint8_t>(bytes[0]) >> 4;
  if (spare == 0) return;
  const bool negative = number.units.value < 0 || number.negativeZero;
  number.units =
      number.units.value + Integer::powerOfTen(format.digits) * (negative ? -spare : spare);
}

bool isFloat(const Operand& operand) {
  return operand.format != nullptr && operand.format->category == storage::Category::Float;
}

bool hasBadDigits(const Run& run, const Operand& operand) {
  return isUnsignedZoned(operand) && !isAllDigits(run, view(run, operand.text));
}

/// Each byte less '0' as a digit, so that a space is -16.
uint64_t weigh(ByteView digits) {
  uint64_t word = 0;
  for (const unsigned char byte : digits) word = word * 10 + byte - '0';
  return word;
}

}  // namespace

void punchSign(Run& run, const Ref& item) {
  const std::optional<uint32_t> address = unpunchedByte(run, item);
  if (!address) return;
  const char old = run.memory.view({*address, 1})[0];
  const uint8_t punched = storage::overpunch(run.dialect(), (old & 0xF) > 9 ? 0 : old & 0xF, false);
  const Cell* cell = run.memory.cellAt(item.extent);
  if (!run.memory.isSymbolic({*address, 1}) ||
      (cell != nullptr && cell->format->isSigned && isDigit(old))) {
    return run.memory.respell(*address, punched);
  }
  const Tracked byte = run.memory.byteAt(*address);
  run.memory.setByte(*address, isDigit(old) ? choose(equal(byte, '0'), '{', byte + ('A' - '1'))
                                            : Tracked(punched));
}

std::optional<Number> badAddend(Run& run, const program::Compute& operation,
                                const program::Receiver& receiver) {
  if (!run.doubted || run.options.otherReadings || !isPlainSum(run.program, operation, receiver) ||
      run.program.formatOf(receiver.place).usage == Usage::Binary) {
    return std::nullopt;
  }
  const Operand operand = fetch(run, operation.value);
  if (operand.format != nullptr) checkDigits(run, {operand.text.extent, operand.format});
  if (!hasBadDigits(run, operand)) return std::nullopt;
  return Number{static_cast<int32_t>(weigh(view(run, operand.text))), operand.format->scale};
}

bool storeUncheckedSum(Run& run, const program::Compute& operation,
                       const program::Receiver& receiver, const Ref& to, const Number& addend,
                       const Number& sum) {
  if (!to.format->isNumeric() || !isPlainSum(run.program, operation, receiver)) return false;
  checkSum(run, operation, to, addend, sum);
  // Adding zero writes nothing, so a negative zero or a bad digit stays.
  if (addend.units.value.isZero()) {
    const auto old = storage::decodeNumber(*to.format, run.dialect(), run.memory.view(to.extent));
    if (!old.valid || (old.negative && old.units.isZero())) return true;
    if (unpunchedByte(run, to)) {
      run.memory.overwrite(to.extent);
      if (sum.scale == to.format->scale)
        run.memory.shadow(to.extent.address, {to.format, sum.units});
      return true;
    }
  }
  if (to.format->usage == Usage::Display) return false;
  const storage::UnitRange range = storage::storedRange(*to.format);
  if (sum.units.value >= range.low && sum.units.value <= range.high) return false;
  storage::Format format = *to.format;
  const bool wraps = core::gnucobol::wrapsAround(operation, format);
  if (!wraps && !core::gnucobol::spills(receiver, format, addend, sum).isTrue()) return false;
  run.decide(Assumption::Fits, negation(within(sum.units, range.low, range.high)));
  run.note(sum.units.value < 0 && !format.isSigned ? Hazard::SignLost : Hazard::Overflow);
  Integer units = sum.units.value;
  if (wraps) {
    units = core::keepLowBytes(format, units).value;
  } else {
    units = units % Integer::powerOfTen(++format.digits);
  }
  storage::encodeNumber(format, run.dialect(), units, run.memory.overwrite(to.extent),
                        sum.units.value < 0);
  return true;
}

void adjustRelation(const Run& run, const Operand& left, const Operand& right, Number& a,
                    Number& b) {
  if (isFloat(left) || isFloat(right)) {
    // Whatever is within one part in ten million counts as equal.
    const Decimal gap = a.value() - b.value();
    if (Decimal{gap.units.abs(), gap.scale - 7} < Decimal{a.units.value.abs(), a.scale}) a = b;
    return;
  }
  const bool leftIsBad = !run.options.otherReadings && hasBadDigits(run, left);
  const bool rightIsBad = !run.options.otherReadings && hasBadDigits(run, right);
  if ((leftIsBad || rightIsBad) && isUnsignedZoned(left) && isUnsignedZoned(right) &&
      left.format->size == right.format->size && left.format->scale == right.format->scale) {
    // Two items of one layout are compared as bytes.
    a = {view(run, left.text).compare(view(run, right.text)), 0};
    b = {};
    return;
  }
  if (!core::gnucobol::isInteger(right)) return;
  if (rightIsBad) b.units = static_cast<int64_t>(weigh(view(run, right.text)));
  if (left.format == nullptr || left.format->scale != 0 || !fitsWord(*left.format, 8)) return;
  const storage::Format& format = *left.format;
  b.units = core::gnucobol::comparedUnits(left, right, b.units);
  if (leftIsBad) {
    // An unsigned item is greater than a negative integer without being read.
    a.units = b.units.value < 0 ? 0 : static_cast<int64_t>(weigh(view(run, left.text)));
  } else if (core::gnucobol::hasSpareDigit(format)) {
    countSpareDigit(format, view(run, left.text), a);
  }
}

void adjustMove(const Run& run, const Operand& from, const storage::Format& to, Number& number) {
  if (to.category == storage::Category::Float || run.options.otherReadings) return;
  if (core::gnucobol::dropsSignOfLiteral(from, to)) number.units = number.units.value.abs();
  if (hasBadDigits(run, from)) {
    storage::Bytes digits(view(run, from.text));
    if (to.isBinary()) {
      digits.resize(std::max<int>(digits.size() - number.scale + to.scale, 0), '0');
      number = {weigh(digits), to.scale};
      return;
    }
    std::ranges::replace_if(
        digits, [](char byte) { return byte == ' ' || byte == '\0'; }, '0');
    number.units = Integer::parse(digits).value_or(number.units.value);
  }
  if (!core::gnucobol::gathersInWord(from, to)) return;
  const Integer units = number.value().cutTo(to.scale).units;
  if (!units.fitsInt64()) number = {units % (Integer(UINT64_MAX) + 1), to.scale};
}

Number parseText(const Run& run, ByteView text, const storage::Format* receiver) {
  constexpr int widest = 38;
  const char point = run.unit().decimalComma ? ',' : '.';
  const char separator = run.unit().decimalComma ? '.' : ',';
  constexpr ByteView spaces = " \t\n\v\f\r";
  const bool isZoned =
      receiver != nullptr && receiver->isNumeric() && receiver->usage == Usage::Display;
  const int integers = isZoned ? receiver->digits - receiver->scale : widest;
  const int decimals = isZoned ? receiver->scale : widest;

  text.remove_prefix(std::min(text.size(), text.find_first_not_of(spaces)));
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  auto places = std::ranges::count_if(text.substr(0, text.find(point)), isDigit);
  for (; places > integers && !text.empty(); text.remove_prefix(1)) places -= isDigit(text[0]);

  Number number{0, static_cast<int>(-places), integers};
  Integer units;
  bool pastPoint = false;
  for (const char character : text) {
    if (number.scale >= decimals) break;
    if (isDigit(character)) {
      units = units * 10 + (character - '0');
      ++number.scale;
    } else if (character == point
                   ? std::exchange(pastPoint, true)
                   : character != separator && spaces.find(character) == ByteView::npos) {
      return {};
    }
  }
  number.units = negative ? -units : units;
  number.negativeZero = negative && units.isZero();
  return number;
}

}  // namespace cobeq::machine::gnucobol
