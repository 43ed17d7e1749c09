#include "gnucobol/refusals.hpp"

#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine::gnucobol {
namespace {

using core::gnucobol::hasP;
using core::gnucobol::isNegativeLiteral;
using program::Expr;
using program::ExprKind;
using storage::Usage;

/// It does nothing without a fault.
void refuse(Run& run, std::string_view fault) {
  if (fault.empty()) return;
  run.unsupported("GnuCOBOL's fault with " + std::string(fault) + " is not modelled");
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
  refuse(run, core::gnucobol::faultOfItem(format));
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
  refuse(run, core::gnucobol::faultOfOverflow(format, guarded && !run.hasRaisedArm()));
}

void checkRelation(Run& run, const program::Predicate& predicate) {
  refuse(run, core::gnucobol::faultOfRelation(run.program, predicate));
}

void checkMove(Run& run, const Operand& from, const storage::Format& to) {
  if (from.format != nullptr && from.format->isNumeric() &&
      to.category != storage::Category::Group && !haveOneLayout(*from.format, to)) {
    checkMovedDigits(run, from, to);
  }
  refuse(run, core::gnucobol::faultOfMove(from, to));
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
  refuse(run, core::gnucobol::faultOfResult(run.program, expr, value));
  if (expr.kind == ExprKind::Power && isNegativeLiteral(run.program.exprs[expr.right]))
    run.spoiledLiterals.push_back(run.program.exprs[expr.right].number);
}

void checkFill(Run& run, const program::Fill& operation, Extent to) {
  const ByteView bytes = run.memory.view(to).substr(0, operation.image.size());
  const auto differ = [bytes](size_t a, size_t b) { return bytes[a] != bytes[b]; };
  refuse(run, core::gnucobol::faultOfFill(run.program, operation, bytes.size(), differ));
}

}  // namespace cobeq::machine::gnucobol
