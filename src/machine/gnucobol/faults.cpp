#include "gnucobol/faults.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/refusals.hpp"

namespace cobeq::machine::gnucobol {
namespace {

using program::ExprKind;
using storage::Usage;

/// Whether the compiler takes the item for one that a C integer of `bytes` bytes holds.
bool fitsWord(const storage::Format& format, uint32_t bytes) {
  if (!format.isNumeric() || format.scale > 0) return false;
  if (format.isBinary()) return format.size <= bytes;
  return (format.usage == Usage::Packed ? format.digits : format.size) < (bytes == 4 ? 10 : 19);
}

bool fitsInt(const Decimal& literal) {
  return literal.scale == 0 && literal.units >= INT32_MIN && literal.units <= INT32_MAX;
}

bool fitsInt(const program::Program& program, program::ExprId id) {
  const program::Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Number) return fitsInt(expr.number);
  return expr.kind == ExprKind::Read && fitsWord(program.formatOf(expr.place), 4);
}

/// The address of the byte that should have an overpunched sign, if it has none.
std::optional<uint32_t> unpunchedByte(const Run& run, const Ref& item) {
  const storage::Format& format = *item.format;
  if (!format.isNumeric() || format.usage != Usage::Display || !format.isSigned ||
      format.sign > storage::SignPosition::Leading) {
    return std::nullopt;
  }
  const uint32_t at = format.sign == storage::SignPosition::Leading ? 0 : item.extent.size - 1;
  const ByteView bytes = run.memory.view(item.extent);
  const bool isPunched =
      (bytes[at] >= 'A' && bytes[at] <= 'R') || bytes[at] == '{' || bytes[at] == '}';
  const bool isFigurative = bytes[0] == '\0' || bytes[0] == '\xFF';
  return isPunched || isFigurative ? std::nullopt : std::optional(item.extent.address + at);
}

bool hasSpareDigit(const storage::Format& format) {
  return format.usage == Usage::Packed && format.scale == 0 && format.digits % 2 == 0;
}

/// Counts a digit that `storeUncheckedSum` left in a packed item's spare half-byte.
void countSpareDigit(const storage::Format& format, ByteView bytes, Number& number) {
  const int spare = static_cast<uint8_t>(bytes[0]) >> 4;
  if (spare == 0) return;
  const bool negative = number.units.value < 0 || number.negativeZero;
  number.units =
      number.units.value + Integer::powerOfTen(format.digits) * (negative ? -spare : spare);
}

bool isInteger(const Operand& operand) {
  if (operand.format != nullptr) return fitsWord(*operand.format, 8);
  return operand.kind != ExprKind::Function && operand.number.scale == 0;
}

/// The compiler writes the bytes of such a MOVE itself.
bool isLiteralToPlainZoned(const Operand& from, const storage::Format& to) {
  return from.kind == ExprKind::Number && to.isNumeric() && to.usage == Usage::Display &&
         to.sign == storage::SignPosition::Trailing && to.scale == from.number.scale;
}

bool isFloat(const Operand& operand) {
  return operand.format != nullptr && operand.format->category == storage::Category::Float;
}

bool isUnsignedZoned(const Operand& operand) {
  const storage::Format* format = operand.format;
  return format != nullptr && format->isNumeric() && format->usage == Usage::Display &&
         !format->isSigned;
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

bool isPlainSum(const Run& run, const program::Compute& operation,
                const program::Receiver& receiver) {
  return (receiver.combine == program::Combine::Add ||
          receiver.combine == program::Combine::Subtract) &&
         !receiver.rounded && !operation.guarded && fitsInt(run.program, operation.value);
}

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

bool keepsSign(const program::Predicate& predicate, const Operand& left, const Operand& right) {
  // The low end of a WHEN's range is compiled with its sides the other way round.
  if (predicate.separatePrecision && predicate.test == program::Test::GreaterOrEqual) return false;
  if (left.format == nullptr) return false;
  if (right.kind == ExprKind::Number) {
    // A test against a literal that the item could not hold is decided when compiling.
    const Decimal literal = right.number.value().trimmed();
    const bool isTooFine =
        literal.scale > left.format->scale && predicate.test <= program::Test::NotEqual;
    const int places = static_cast<int>(left.format->size) - left.format->scale;
    if (!hasP(*left.format) && (isTooFine || literal.cutTo(0).units.digitCount() > places))
      return true;
  }
  return left.format->scale == 0 && fitsWord(*left.format, 8) &&
         left.format->sign == storage::SignPosition::Trailing && isInteger(right);
}

std::optional<Number> badAddend(Run& run, const program::Compute& operation,
                                const program::Receiver& receiver) {
  if (!run.doubted || run.options.otherReadings || !isPlainSum(run, operation, receiver) ||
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
  if (!to.format->isNumeric()) return false;
  if (isPlainSum(run, operation, receiver)) checkSum(run, operation, to, addend, sum);
  // Adding zero writes nothing, so a negative zero or a bad digit stays.
  if (addend.units.value.isZero() && isPlainSum(run, operation, receiver)) {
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
  if (format.scale != 0 || !isPlainSum(run, operation, receiver)) return false;
  const bool adds = receiver.combine == program::Combine::Add;
  const bool isStep = operation.verb == program::ArithmeticVerb::Set || operation.stepsLoop;
  const bool wraps = format.usage == Usage::NativeBinary || (format.isBinary() && isStep);
  const Integer old = sum.units.value - addend.value().cutTo(0).units;
  const bool spills = hasSpareDigit(format) && format.digits < 10 && adds &&
                      (old.sign() < 0) == (addend.units.value.sign() < 0);
  if (!wraps && !spills) return false;
  run.decide(Assumption::Fits, negation(within(sum.units, range.low, range.high)));
  run.note(sum.units.value < 0 && !format.isSigned ? Hazard::SignLost : Hazard::Overflow);
  Integer units = sum.units.value;
  if (wraps) {
    format.isSigned = false;
    units = floorModulo(units, Integer(256).power(format.size));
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
    a = {view(run, left.text).compare(view(run, right.text))};
    b = {};
    return;
  }
  if (!isInteger(right)) return;
  if (rightIsBad) b.units = static_cast<int64_t>(weigh(view(run, right.text)));
  if (left.format == nullptr || left.format->scale != 0 || !fitsWord(*left.format, 8)) return;
  const storage::Format& format = *left.format;
  if (leftIsBad) {
    // An unsigned item is greater than a negative integer without being read.
    a.units = b.units.value < 0 ? 0 : static_cast<int64_t>(weigh(view(run, left.text)));
  } else if (format.usage == Usage::NativeBinary && format.size == 8 && !format.isSigned) {
    // Here the integer is made unsigned too.
    if (b.units.value < 0) b.units = b.units + Integer(UINT64_MAX) + 1;
  } else if (hasSpareDigit(format)) {
    countSpareDigit(format, view(run, left.text), a);
  }
}

void adjustMove(const Run& run, const Operand& from, const storage::Format& to, Number& number) {
  if (to.category == storage::Category::Float || run.options.otherReadings) return;
  if (isLiteralToPlainZoned(from, to) &&
      (number.units.value % Integer::powerOfTen(to.digits)).isZero()) {
    number.units = number.units.value.abs();
  }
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
  // Digits are gathered in a 64-bit word before the high ones are dropped.
  const bool hasDigits = from.format != nullptr ? from.format->usage == Usage::Display
                                                : from.kind != ExprKind::Function;
  if (to.usage != Usage::Binary || !hasDigits) return;
  const Integer units = number.value().cutTo(to.scale).units;
  if (!units.fitsInt64()) number = {units % (Integer(UINT64_MAX) + 1), to.scale};
}

bool comparesOwnBytes(const Operand& operand) {
  const storage::Format* format = operand.format;
  return format != nullptr && format->isNumeric() && format->usage == Usage::Display &&
         (static_cast<int>(format->size) > format->digits || format->scale < 0);
}

bool copiesPlainly(const Run& run, const Operand& from, const Ref& to) {
  if (from.kind == ExprKind::Repeat) {
    const ByteView pattern = view(run, from.text);
    const bool isFigurative =
        pattern.size() == 1 && ByteView(" \"\0\xFF", 4).find(pattern[0]) != ByteView::npos;
    return !isFigurative;
  }
  return isUnsignedZoned(from) && from.text.size() >= to.extent.size &&
         to.format->category == storage::Category::Alphanumeric;
}

bool keepsMinusOfZero(const Operand& from, const Number& number, const storage::Format& to) {
  const auto isCut = [&] { return number.value().cutTo(to.scale).units.isZero(); };
  if (from.kind == ExprKind::Number) return !number.units.value.isZero();
  const bool isComputed = from.format != nullptr ? from.format->usage != Usage::Display
                                                 : from.kind == ExprKind::Function && from.isNumber;
  return !(isFloat(from) || (isComputed && to.usage == Usage::Packed)) || !isCut();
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

  Number number{.scale = static_cast<int>(-places), .integerPlaces = integers};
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
