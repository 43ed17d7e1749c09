#include "gnucobol/refusals.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine::gnucobol {
namespace {

using program::Expr;
using program::ExprKind;
using storage::Usage;

[[noreturn]] void refuse(Run& run, const std::string& fault) {
  run.unsupported("GnuCOBOL's fault with " + fault + " is not modelled");
}

bool isNegativeLiteral(const Expr& expr) {
  return expr.kind == ExprKind::Number && expr.number.units.sign() < 0;
}

bool isBelowZonedItem(const program::Program& program, const Expr& literal, const Expr& item) {
  if (!isNegativeLiteral(literal) || item.kind != ExprKind::Read) return false;
  const storage::Format& format = program.formatOf(item.place);
  const int places = static_cast<int>(format.size) - format.scale;
  return format.isNumeric() && format.usage == Usage::Display && format.scale >= 0 && places >= 0 &&
         literal.number.cutTo(0).units.digitCount() > places;
}

bool isMadeOfLiterals(const program::Program& program, const Expr& expr) {
  if (!expr.left) return expr.kind == ExprKind::Number;
  return isMadeOfLiterals(program, program.exprs[expr.left]) &&
         (!expr.right || isMadeOfLiterals(program, program.exprs[expr.right]));
}

/// `offset` is that of the item's first row in `bytes`, which are what the Fill is about to cover.
void checkFilledItem(Run& run, const program::Fill& fill, ByteView bytes,
                     const program::Item& group, uint32_t offset) {
  for (const program::ItemId id : group.children) {
    const program::Item& item = run.program.items[id];
    const uint32_t start = offset + item.offset - group.offset;
    if (item.redefines || start + item.size > bytes.size()) continue;
    const bool hasSeparateSign =
        run.program.formats[item.format].sign >= storage::SignPosition::TrailingSeparate;
    if (item.name.empty() && hasSeparateSign && !fill.mask[start]) {
      refuse(run, "INITIALIZE of a FILLER that has a separate sign");
    }
    checkFilledItem(run, fill, bytes, item, start);
    const auto row = fill.mask.begin() + start;
    if (!item.occurs || std::find(row, row + item.size, true) == row + item.size) continue;
    size_t end = std::min(bytes.size(), start + size_t{item.size} * item.occurs->maximum);
    // Lowering has left out the rows past a count that the statement clears.
    const auto isLeftOut = [&](size_t last) {
      return std::count(fill.mask.begin() + last - item.size, fill.mask.begin() + last, true) == 0;
    };
    while (item.occurs->dependingOn && end >= start + 2 * item.size && isLeftOut(end))
      end -= item.size;
    for (size_t at = start + item.size; at < end; ++at) {
      if (!fill.mask[at] && bytes[at] != bytes[at - item.size]) {
        refuse(run, "INITIALIZE of a table whose rows differ in what it should leave alone");
      }
    }
  }
}

/// Before the last, which is the sign.
bool hasHalfByteOverNine(ByteView packed) {
  for (size_t at = 0; at < packed.size(); ++at) {
    const auto byte = static_cast<uint8_t>(packed[at]);
    if (byte >> 4 > 9 || (at + 1 < packed.size() && (byte & 0xF) > 9)) return true;
  }
  return false;
}

/// Only spaces in an unsigned item, on their way to a number, are regular.
void checkMovedDigits(Run& run, const Operand& from, const storage::Format& to) {
  checkDigits(run, {from.text.extent, from.format});
  if (from.format->usage == Usage::Packed && hasHalfByteOverNine(view(run, from.text)))
    refuse(run, "MOVE of bad digits");
  if (from.format->usage != Usage::Display || from.format->isSigned || to.isBinary()) return;
  const bool isEdited = to.category == storage::Category::NumericEdited;
  const ByteView regular = isEdited ? "0123456789" : "0123456789 ";
  if ((isEdited || to.isNumeric()) &&
      view(run, from.text).find_first_not_of(regular) != ByteView::npos) {
    refuse(run, "MOVE of bad digits");
  }
}

}  // namespace

void checkItem(Run& run, const storage::Format& format) {
  if (hasP(format) && format.usage == Usage::Packed) refuse(run, "P in a packed item");
}

void checkDigits(Run& run, const Ref& item) {
  const storage::Format& format = *item.format;
  if (!format.isNumeric() || format.usage != Usage::Display || !format.isSigned) return;
  ByteView digits = run.memory.view(item.extent);
  const bool leads = format.sign == storage::SignPosition::Leading ||
                     format.sign == storage::SignPosition::LeadingSeparate;
  digits = digits.substr(leads ? 1 : 0, digits.size() - 1);
  if (!isAllDigits(run, digits)) refuse(run, "bad digits in a signed zoned item");
}

void checkOverflow(Run& run, const storage::Format& format, bool guarded) {
  if (hasP(format) && format.isBinary()) refuse(run, "a result too large for a binary item with P");
  if (guarded && format.fillsBytes && !run.hasRaisedArm()) {
    refuse(run, "NOT ON SIZE ERROR alone on a COMP-5 item");
  }
}

void checkRelation(Run& run, const program::Predicate& predicate) {
  if (predicate.test == program::Test::Equal || predicate.test == program::Test::NotEqual) return;
  const Expr& left = run.program.exprs[predicate.left];
  const Expr& right = run.program.exprs[predicate.right];
  if (isBelowZonedItem(run.program, left, right) || isBelowZonedItem(run.program, right, left)) {
    refuse(run, "a zoned item against a negative literal that is too long for it");
  }
}

void checkMove(Run& run, const Operand& from, const storage::Format& to) {
  const bool isLiteral = from.kind == ExprKind::Number;
  if (isLiteral && from.number.units.value.sign() < 0 && to.category == storage::Category::Group) {
    refuse(run, "MOVE of a negative literal to a group");
  }
  if (from.format != nullptr && from.format->isNumeric() &&
      to.category != storage::Category::Group && !haveOneLayout(*from.format, to)) {
    checkMovedDigits(run, from, to);
  }
  if (!to.isNumeric() || (!isLiteral && (from.format == nullptr || !from.isNumber))) return;
  if (!isLiteral && hasP(*from.format) && to.usage == Usage::Packed) {
    refuse(run, "MOVE of an item with P to a packed one");
  }
  const int places =
      isLiteral ? from.number.integerPlaces : from.format->digits - from.format->scale;
  if (to.isBinary() && places + to.scale < 0) {
    refuse(run, "MOVE to a binary item for which P leaves no digit");
  }
}

void checkFunctionMove(Run& run, const Number& value, const storage::Format& to) {
  if (to.usage == Usage::Binary && !value.value().cutTo(to.scale).units.fitsInt64()) {
    refuse(run, "MOVE of a function's value beyond 64 bits to a binary item");
  }
}

void checkSum(Run& run, const program::Compute& operation, const Ref& to, const Number& addend,
              const Number& sum) {
  const storage::Format& format = *to.format;
  const Expr& expr = run.program.exprs[operation.value];
  if (expr.kind == ExprKind::Read && hasP(run.program.formatOf(expr.place)) &&
      addend.value().cutTo(0).units.abs() > INT32_MAX) {
    refuse(run, "ADD or SUBTRACT of a large item with P");
  }
  if (format.isBinary() || (format.usage == Usage::Display && format.scale >= 0)) return;
  const storage::DecodedNumber old =
      storage::decodeNumber(format, run.dialect(), run.memory.view(to.extent));
  if (!old.valid && format.usage == Usage::Packed && !addend.units.value.isZero()) {
    refuse(run, "ADD or SUBTRACT on a packed item with bad digits");
  }
  if (format.scale >= 0) return;
  const Decimal step = sum.value() - Decimal{old.units, format.scale};
  if (old.units + step.cutTo(format.scale).units != sum.value().cutTo(format.scale).units) {
    refuse(run, "ADD or SUBTRACT of an integer that is finer than an item with P");
  }
}

void checkResult(Run& run, const Expr& expr, const Number& value) {
  if (isNegativeLiteral(expr) && std::ranges::count(run.spoiledLiterals, expr.number) != 0) {
    refuse(run, "a negative literal that has been an exponent");
  }
  if (!expr.right) return;
  const bool isLarge = value.scale == 0 && !value.units.value.fitsInt64();
  if (isLarge && isMadeOfLiterals(run.program, expr)) {
    refuse(run, "arithmetic between literals that needs more than 64 bits");
  }
  const Expr& right = run.program.exprs[expr.right];
  if (expr.kind == ExprKind::Power && isNegativeLiteral(right)) {
    run.spoiledLiterals.push_back(right.number);
  }
}

void checkFill(Run& run, const program::Fill& operation, Extent to) {
  const program::ItemId item = run.program.places[operation.to].item;
  if (item) checkFilledItem(run, operation, run.memory.view(to), run.program.items[item], 0);
}

}  // namespace cobeq::machine::gnucobol
