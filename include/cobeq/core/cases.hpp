// Which of its cases a MOVE or a relation is, by the forms of its operands.
#pragma once

#include "cobeq/front/program/program.hpp"

namespace cobeq::core {

/// What the text of a program says of an operand.
struct Form {
  /// Read for an item, and Function for all that is computed.
  program::ExprKind kind = program::ExprKind::Text;
  const storage::Format* format = nullptr;  ///< Of an item.
  const program::Expr* literal = nullptr;
  bool isNumber = false;

  bool isGroup() const { return format != nullptr && format->category == storage::Category::Group; }
  bool countsAsNumber() const { return isNumber || kind == program::ExprKind::Zero; }
};

inline Form formOf(const storage::Format& format) {
  using enum storage::Category;
  return {program::ExprKind::Read, &format, nullptr,
          format.category == Numeric || format.category == Float || format.category == Pointer};
}
inline Form formOf(const program::Expr& literal) {
  return {literal.kind, nullptr, &literal, literal.kind == program::ExprKind::Number};
}
inline Form formOfResult(bool isNumber) {
  return {.kind = program::ExprKind::Function, .isNumber = isNumber};
}

inline bool isRepeated(const program::Expr& expr) {
  return expr.kind == program::ExprKind::Repeat || expr.kind == program::ExprKind::Zero;
}
bool isAllDigits(const storage::CodePage& codePage, storage::ByteView bytes);
bool haveOneLayout(const storage::Format& a, const storage::Format& b);

enum class MoveCase : uint8_t {
  Bytes,        ///< The sender's own, cut or padded as the receiver asks.
  PlainBytes,   ///< Likewise, but from the left and without editing.
  GroupOfText,  ///< A computed number's digits, into a group.
  Text,         ///< A number sends its digits.
  EditedText,
  National,
  SameNumber,      ///< Between numbers of one layout, whose bytes are copied.
  RepeatedDigits,  ///< An ALL literal, as an unsigned integer of the receiver's digits.
  Number,
  Pointer,
};

/// `fillsReceiver` says that the sender has at least as many bytes.
MoveCase caseOfMove(const Form& from, const storage::Format& to, bool fillsReceiver,
                    const storage::Dialect& dialect);
/// Of RepeatedDigits: that integer.
Integer repeatedDigits(const program::Expr& literal, const storage::Format& to);
/// Of RepeatedDigits: the manual does not say how many digits the integer has, and that matters.
bool isWidthOpen(const program::Expr& literal, const storage::Format& to);

/// Whether an operand is its own text. Any other is its digits without sign or point.
bool isOwnText(const Form& operand);
/// Whether a side of a relation between texts is the bytes that it holds.
bool comparesOwnBytes(const Form& side, const Form& other, const storage::Dialect& dialect);
/// P stands for zeros in a MOVE, but not in a relation between texts.
inline bool dropsZerosOfP(const Form& side) {
  return side.isNumber && side.format != nullptr && side.format->scale < 0;
}

}  // namespace cobeq::core
