// Finding a place in storage, and reading an expression as a number or as text.
#pragma once

#include <memory>

#include "cobeq/core/cases.hpp"
#include "cobeq/core/numbers.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "ops/hex_float.hpp"
#include "run.hpp"

namespace cobeq::machine {

/// A place, found. `format` has the laid-out size, which `extent` may be short of.
struct Ref {
  Extent extent;
  const storage::Format* format = nullptr;
};

struct Number : core::Fixed {
  Number() = default;
  Number(core::Fixed fixed, bool inexact = false) : Fixed(std::move(fixed)), inexact(inexact) {}
  Number(Tracked units, int scale, int integerPlaces = 0, bool inexact = false)
      : Fixed{std::move(units), scale, integerPlaces}, inexact(inexact) {}

  bool inexact = false;  ///< The compiled program holds it in floating point.
  bool negativeZero = false;
  std::shared_ptr<const HexFloat> held;  ///< That float, under `ibm`. See floating.hpp.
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

/// An expression, evaluated as far as can be without knowing what it is wanted for.
struct Operand : core::Form {
  Text text;               ///< An item's own bytes, a literal's, or a function's.
  Number number;           ///< Of a number that is no item.
  bool keepsSign = false;  ///< GnuCOBOL reads it in a way that does not punch its sign.
};

/// Halts if the place leaves its record.
Ref resolve(Run& run, program::PlaceId place);
/// Of a place with that offset and size. Halts likewise.
Extent extentOf(Run& run, program::PlaceId id, const Integer& offset, const Integer& size);
Operand fetch(Run& run, program::ExprId expr);
Operand operandOf(const Ref& ref);
Operand operandOf(Number number);
Operand operandOf(const Text& text);

/// The units of a fixed-point item whose bytes are `decoded`, with their term.
Tracked unitsOf(Run& run, const Ref& ref, const storage::DecodedNumber& decoded);
/// Text that is no number is read as its digits, for the `receiver` if there is one.
Number numberOf(Run& run, const Operand& operand, const storage::Format* receiver = nullptr);
Number numberOf(Run& run, program::ExprId expr);
/// The value of a subscript, length or count, cut to an integer.
Tracked integerOf(Run& run, program::ExprId expr);
/// A number is its digits without sign or point.
Text textOf(Run& run, const Operand& operand);
/// The last digits of a number that is not negative, in a temporary.
Text spell(Run& run, const Tracked& magnitude, int digits);
/// A copy in a temporary, with each byte replaced by its entry.
Text translate(Run& run, const Text& text, const std::array<uint8_t, 256>& table);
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
inline bool isAllDigits(const Run& run, ByteView bytes) {
  return core::isAllDigits(run.codePage, bytes);
}

/// Pointers are addresses moved off zero, which is NULL.
inline constexpr uint32_t pointerBias = 0x1000;

}  // namespace cobeq::machine
