#include "cobeq/core/gnucobol.hpp"

#include <algorithm>

namespace cobeq::core::gnucobol {
namespace {

using program::Expr;
using program::ExprKind;
using storage::Usage;

bool fitsInt(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Number) {
    return expr.number.scale == 0 && expr.number.units >= INT32_MIN &&
           expr.number.units <= INT32_MAX;
  }
  return expr.kind == ExprKind::Read && fitsWord(program.formatOf(expr.place), 4);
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

struct FillCheck {
  const program::Program& program;
  const program::Fill& fill;
  size_t size;
  const std::function<bool(size_t, size_t)>& differ;

  bool hasRowsThatDiffer(const program::Item& item, size_t start) const {
    const auto row = fill.mask.begin() + start;
    if (!item.occurs || std::find(row, row + item.size, true) == row + item.size) return false;
    size_t end = std::min(size, start + size_t{item.size} * item.occurs->maximum);
    // Lowering has left out the rows past a count that the statement clears.
    const auto isLeftOut = [&](size_t last) {
      return std::count(fill.mask.begin() + last - item.size, fill.mask.begin() + last, true) == 0;
    };
    while (item.occurs->dependingOn && end >= start + 2 * size_t{item.size} && isLeftOut(end))
      end -= item.size;
    for (size_t at = start + item.size; at < end; ++at) {
      if (!fill.mask[at] && differ(at, at - item.size)) return true;
    }
    return false;
  }

  /// `offset` is that of the group's first row in the bytes that the Fill covers.
  std::string_view faultIn(const program::Item& group, uint32_t offset) const {
    for (const program::ItemId id : group.children) {
      const program::Item& item = program.items[id];
      const uint32_t start = offset + item.offset - group.offset;
      if (item.redefines || start + item.size > size) continue;
      const bool hasSeparateSign =
          program.formats[item.format].sign >= storage::SignPosition::TrailingSeparate;
      if (item.name.empty() && hasSeparateSign && !fill.mask[start])
        return "INITIALIZE of a FILLER that has a separate sign";
      if (const std::string_view inner = faultIn(item, start); !inner.empty()) return inner;
      if (hasRowsThatDiffer(item, start))
        return "INITIALIZE of a table whose rows differ in what it should leave alone";
    }
    return {};
  }
};

}  // namespace

bool isUnsignedZoned(const Form& operand) {
  const storage::Format* format = operand.format;
  return format != nullptr && format->isNumeric() && format->usage == Usage::Display &&
         !format->isSigned;
}

bool fitsWord(const storage::Format& format, uint32_t bytes) {
  if (!format.isNumeric() || format.scale > 0) return false;
  if (format.isBinary()) return format.size <= bytes;
  return (format.usage == Usage::Packed ? format.digits : format.size) < (bytes == 4 ? 10 : 19);
}

bool isInteger(const Form& operand) {
  if (operand.format != nullptr) return fitsWord(*operand.format, 8);
  return operand.literal != nullptr && fixedOf(*operand.literal).scale == 0;
}

bool hasSpareDigit(const storage::Format& format) {
  return format.usage == Usage::Packed && format.scale == 0 && format.digits % 2 == 0;
}

bool isNegativeLiteral(const Expr& expr) {
  return expr.kind == ExprKind::Number && expr.number.units.sign() < 0;
}

bool isPunched(const storage::Format& format) {
  return format.isNumeric() && format.usage == Usage::Display && format.isSigned &&
         format.sign <= storage::SignPosition::Leading;
}

bool keepsSign(const program::Predicate& predicate, const Form& left, const Form& right) {
  // The low end of a WHEN's range is compiled with its sides the other way round.
  if (predicate.separatePrecision && predicate.test == program::Test::GreaterOrEqual) return false;
  if (left.format == nullptr) return false;
  if (right.kind == ExprKind::Number) {
    // A test against a literal that the item could not hold is decided when compiling.
    const Decimal literal = right.literal->number.trimmed();
    const bool isTooFine =
        literal.scale > left.format->scale && predicate.test <= program::Test::NotEqual;
    const int places = static_cast<int>(left.format->size) - left.format->scale;
    if (!hasP(*left.format) && (isTooFine || literal.cutTo(0).units.digitCount() > places))
      return true;
  }
  return left.format->scale == 0 && fitsWord(*left.format, 8) &&
         left.format->sign == storage::SignPosition::Trailing && isInteger(right);
}

Tracked comparedUnits(const Form& left, const Form& right, const Tracked& units) {
  const storage::Format* format = left.format;
  if (format == nullptr || format->usage != Usage::NativeBinary || format->size != 8 ||
      format->isSigned || format->scale != 0 || !isInteger(right))
    return units;
  return choose(less(units, 0), units + (Integer(UINT64_MAX) + 1), units);
}

bool isPlainSum(const program::Program& program, const program::Compute& operation,
                const program::Receiver& receiver) {
  return (receiver.combine == program::Combine::Add ||
          receiver.combine == program::Combine::Subtract) &&
         !receiver.rounded && !operation.guarded && fitsInt(program, operation.value);
}

bool wrapsAround(const program::Compute& operation, const storage::Format& to) {
  const bool isStep = operation.verb == program::ArithmeticVerb::Set || operation.stepsLoop;
  return to.scale == 0 && (to.usage == Usage::NativeBinary || (to.isBinary() && isStep));
}

Tracked spills(const program::Receiver& receiver, const storage::Format& to, const Fixed& addend,
               const Fixed& sum) {
  if (!hasSpareDigit(to) || to.digits >= 10 || receiver.combine != program::Combine::Add) return 0;
  const Tracked wasNegative = less(sum.units - cutTo(addend, 0), 0);
  return choose(less(addend.units, 0), wasNegative, negation(wasNegative));
}

bool copiesPlainly(const Form& from, const storage::Format& to, bool fillsReceiver) {
  if (from.kind == ExprKind::Repeat) {
    const storage::Bytes& pattern = from.literal->bytes;
    const storage::ByteView figuratives(" \"\0\xFF", 4);
    return pattern.size() != 1 || figuratives.find(pattern[0]) == storage::ByteView::npos;
  }
  return isUnsignedZoned(from) && fillsReceiver && to.category == storage::Category::Alphanumeric;
}

bool dropsSignOfLiteral(const Form& from, const storage::Format& to) {
  return from.kind == ExprKind::Number && to.isNumeric() && to.usage == Usage::Display &&
         to.sign == storage::SignPosition::Trailing && to.scale == from.literal->number.scale &&
         (from.literal->number.units % Integer::powerOfTen(to.digits)).isZero();
}

bool gathersInWord(const Form& from, const storage::Format& to) {
  const bool hasDigits = from.format != nullptr ? from.format->usage == Usage::Display
                                                : from.kind != ExprKind::Function;
  return to.usage == Usage::Binary && hasDigits;
}

Tracked keepsMinusOfZero(const Form& from, const Fixed& number, const storage::Format& to) {
  if (from.kind == ExprKind::Number) return negation(equal(number.units, 0));
  const bool isFloat = from.format != nullptr && from.format->category == storage::Category::Float;
  const bool isComputed = from.format != nullptr ? from.format->usage != Usage::Display
                                                 : from.kind == ExprKind::Function && from.isNumber;
  if (!isFloat && !(isComputed && to.usage == Usage::Packed)) return 1;
  return negation(equal(cutTo(number, to.scale), 0));
}

std::string_view faultOfItem(const storage::Format& format) {
  return hasP(format) && format.usage == Usage::Packed ? "P in a packed item" : "";
}

std::string_view faultOfOverflow(const storage::Format& format, bool lacksArm) {
  if (hasP(format) && format.isBinary()) return "a result too large for a binary item with P";
  return lacksArm && format.fillsBytes ? "NOT ON SIZE ERROR alone on a COMP-5 item" : "";
}

std::string_view faultOfRelation(const program::Program& program,
                                 const program::Predicate& predicate) {
  if (predicate.test <= program::Test::NotEqual) return {};
  const Expr& left = program.exprs[predicate.left];
  const Expr& right = program.exprs[predicate.right];
  if (!isBelowZonedItem(program, left, right) && !isBelowZonedItem(program, right, left)) return {};
  return "a zoned item against a negative literal that is too long for it";
}

std::string_view faultOfMove(const Form& from, const storage::Format& to) {
  const bool isLiteral = from.kind == ExprKind::Number;
  if (isLiteral && isNegativeLiteral(*from.literal) && to.category == storage::Category::Group)
    return "MOVE of a negative literal to a group";
  if (!to.isNumeric() || (!isLiteral && (from.format == nullptr || !from.isNumber))) return {};
  if (!isLiteral && haveOneLayout(*from.format, to)) return {};
  if (!isLiteral && hasP(*from.format) && to.usage == Usage::Packed)
    return "MOVE of an item with P to a packed one";
  const int places =
      isLiteral ? fixedOf(*from.literal).integerPlaces : from.format->digits - from.format->scale;
  if (!to.isBinary() || places + to.scale >= 0) return {};
  return "MOVE to a binary item for which P leaves no digit";
}

std::string_view faultOfResult(const program::Program& program, const Expr& expr,
                               const Fixed& value) {
  const bool isLarge = value.scale == 0 && !value.units.value.fitsInt64();
  if (!expr.right || !isLarge || !isMadeOfLiterals(program, expr)) return {};
  return "arithmetic between literals that needs more than 64 bits";
}

std::string_view faultOfFill(const program::Program& program, const program::Fill& fill,
                             size_t size, const std::function<bool(size_t, size_t)>& differ) {
  const program::ItemId item = program.places[fill.to].item;
  const auto end = fill.mask.begin() + size;
  if (!item || std::find(fill.mask.begin(), end, false) == end) return {};
  return FillCheck{program, fill, size, differ}.faultIn(program.items[item], 0);
}

bool placesRepeatedDigits(const Expr& literal, const storage::Format& to) {
  return (literal.bytes[0] == '0' || !to.isBinary()) && !isWidthOpen(literal, to);
}

}  // namespace cobeq::core::gnucobol
