// Finding a place in storage, and reading an expression as a number or as text.
#pragma once

#include <memory>

#include "ops/hex_float.hpp"
#include "run.hpp"

namespace cobeq::machine {

/// A place, found. `format` has the laid-out size, which `extent` may be short of.
struct Ref {
  Extent extent;
  const storage::Format* format = nullptr;
};

/// The value is units / 10^scale.
struct Number {
  Tracked units;
  int scale = 0;
  int integerPlaces = 0;  ///< What the compiler allows it, whatever its value.
  bool inexact = false;   ///< The compiled program holds it in floating point.
  bool negativeZero = false;
  std::shared_ptr<const HexFloat> held;  ///< That float, under `ibm`. See floating.hpp.

  Decimal value() const { return {units.value, scale}; }
};

/// Bytes of storage, or of a literal.
struct Text {
  const char* literal = nullptr;
  Extent extent;
  bool repeats = false;  ///< A figurative constant or ALL literal.
  bool national = false;

  uint32_t size() const { return extent.size; }
  Text part(uint32_t start, uint32_t size) const {
    return {literal != nullptr ? literal + start : nullptr,
            {extent.address + start, size},
            false,
            national};
  }
};

inline bool isRepeated(const program::Expr& expr) {
  return expr.kind == program::ExprKind::Repeat || expr.kind == program::ExprKind::Zero;
}

inline Text literalText(const program::Expr& expr) {
  return {expr.bytes.data(),
          {0, static_cast<uint32_t>(expr.bytes.size())},
          isRepeated(expr),
          expr.national};
}

/// An expression, evaluated as far as can be without knowing what it is wanted for.
struct Operand {
  program::ExprKind kind = program::ExprKind::Text;
  const storage::Format* format = nullptr;  ///< Of an item.
  bool isNumber = false;
  bool keepsSign = false;  ///< GnuCOBOL reads it in a way that does not punch its sign.
  Text text;               ///< An item's own bytes, a literal's, or a function's.
  Number number;           ///< Of a number that is no item.

  bool isGroup() const { return format != nullptr && format->category == storage::Category::Group; }
};

/// Halts if the place leaves its record.
Ref resolve(Run& run, program::PlaceId place);
Operand fetch(Run& run, program::ExprId expr);
Operand operandOf(const Ref& ref);
Operand operandOf(Number number);
Operand operandOf(const Text& text);

/// Text that is no number is read as its digits, for the `receiver` if there is one.
Number numberOf(Run& run, const Operand& operand, const storage::Format* receiver = nullptr);
Number numberOf(Run& run, program::ExprId expr);
/// The value of a subscript, length or count, cut to an integer.
Tracked integerOf(Run& run, program::ExprId expr);
/// A number is its digits without sign or point.
Text textOf(Run& run, const Operand& operand);
/// A copy in a temporary, as UTF-16.
Text nationalOf(Run& run, const Text& text);
Text temporaryText(Run& run, ByteView bytes);

/// For a text that repeats, one period.
inline ByteView view(const Run& run, const Text& text) {
  return text.literal != nullptr ? ByteView(text.literal, text.size())
                                 : run.memory.view(text.extent);
}
inline bool isSymbolic(const Run& run, const Text& text) {
  return text.literal == nullptr && run.memory.isSymbolic(text.extent);
}
inline bool isSet(const Run& run, const Text& text) {
  return text.literal != nullptr || run.memory.isSet(text.extent);
}
Tracked byteAt(Run& run, const Text& text, uint32_t index);
bool isAllDigits(const Run& run, ByteView bytes);

/// Pointers are addresses moved off zero, which is NULL.
inline constexpr uint32_t pointerBias = 0x1000;

}  // namespace cobeq::machine
