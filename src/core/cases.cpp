#include "cobeq/core/cases.hpp"

#include <algorithm>

#include "cobeq/core/gnucobol.hpp"

namespace cobeq::core {

bool isAllDigits(const storage::CodePage& codePage, storage::ByteView bytes) {
  const uint8_t zero = codePage.of('0');
  return std::ranges::all_of(bytes, [&](uint8_t byte) { return byte >= zero && byte <= zero + 9; });
}

bool haveOneLayout(const storage::Format& a, const storage::Format& b) {
  return &a == &b || (a.category == b.category && a.usage == b.usage && a.size == b.size &&
                      a.digits == b.digits && a.scale == b.scale && a.isSigned == b.isSigned &&
                      a.sign == b.sign && a.fillsBytes == b.fillsBytes);
}

MoveCase caseOfMove(const Form& from, const storage::Format& to, bool fillsReceiver,
                    const storage::Dialect& dialect) {
  using storage::Category;
  if (from.isGroup() || to.category == Category::Group) {
    const bool hasBytes = from.kind != program::ExprKind::Function || !from.isNumber;
    return hasBytes ? MoveCase::Bytes : MoveCase::GroupOfText;
  }
  if (to.category == Category::Pointer) return MoveCase::Pointer;
  if (to.category == Category::National) return MoveCase::National;
  if (to.isNumeric() || to.category == Category::NumericEdited || to.category == Category::Float) {
    if (from.kind == program::ExprKind::Repeat) {
      return isAllDigits(dialect.codePage, from.literal->bytes) ? MoveCase::RepeatedDigits
                                                                : MoveCase::PlainBytes;
    }
    const bool isSame = from.format != nullptr && to.category != Category::NumericEdited &&
                        haveOneLayout(*from.format, to);
    return isSame ? MoveCase::SameNumber : MoveCase::Number;
  }
  if (!dialect.isIbm() && gnucobol::copiesPlainly(from, to, fillsReceiver))
    return MoveCase::PlainBytes;
  return to.category == Category::AlphanumericEdited ? MoveCase::EditedText : MoveCase::Text;
}

Integer repeatedDigits(const program::Expr& literal, const storage::Format& to) {
  Integer units;
  for (int at = 0; at < to.digits; ++at)
    units = units * 10 + (literal.bytes[at % literal.bytes.size()] & 0xF);
  return units;
}

bool isWidthOpen(const program::Expr& literal, const storage::Format& to) {
  return literal.bytes.find_first_not_of(literal.bytes[0]) != storage::Bytes::npos &&
         (to.scale != 0 || to.usage != storage::Usage::Display);
}

bool isOwnText(const Form& operand) {
  const storage::Format* format = operand.format;
  return !operand.isNumber || operand.kind == program::ExprKind::Number ||
         (gnucobol::isUnsignedZoned(operand) && format->scale >= 0);
}

bool comparesOwnBytes(const Form& side, const Form& other, const storage::Dialect& dialect) {
  const storage::Format* format = side.format;
  if (format == nullptr) return false;
  if (dialect.isIbm()) return storage::comparesAsBytes(*format, other.format, dialect);
  // GnuCOBOL compares a separate sign too, and not the zeros of P.
  return format->isNumeric() && format->usage == storage::Usage::Display &&
         (static_cast<int>(format->size) > format->digits || format->scale < 0);
}

}  // namespace cobeq::core
