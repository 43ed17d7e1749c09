// MOVE between every pair of categories, and INITIALIZE's fill.
#include <algorithm>

#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

using program::Expr;
using program::ExprKind;
using storage::Category;
using storage::Format;

bool haveOneLayout(const Format& a, const Format& b) {
  return a.category == b.category && a.usage == b.usage && a.size == b.size &&
         a.digits == b.digits && a.scale == b.scale && a.isSigned == b.isSigned &&
         a.sign == b.sign && a.fillsBytes == b.fillsBytes;
}

class Mover {
 public:
  Mover(Scope& scope, program::ExprId from) : scope_(scope), expr_(scope.expr(from)) {
    if (expr_.kind == ExprKind::Read) {
      format_ = &scope.program.formatOf(expr_.place);
      from_ = locate(scope, expr_.place);
    } else {
      number_ = numberOf(scope, from);
      number_.mayBeMinusZero = expr_.kind == ExprKind::Function || expr_.text.starts_with('-');
    }
  }

  void moveTo(const Location& to, const Format& format, uint32_t receiver) {
    const bool isNumber =
        format.category == Category::Numeric || format.category == Category::NumericEdited;
    const bool isText =
        format.category == Category::Alphanumeric || format.category == Category::Alphabetic;
    const bool isRaw = format.category == Category::Group ||
                       (format_ != nullptr && format_->category == Category::Group);
    scope_.mayHalt = scope_.mayHalt || expr_.national;
    if (isNumber && !isRaw) {
      if (moveToNumber(to, format, receiver)) return;
    } else if ((isRaw || isText) && to.hasSize() && !overlaps(to) &&
               (scope_.isIbm() || !format.justified)) {
      const Text text = textOf(scope_, expr_, from_, isRaw);
      if (isNumber) offerNothing(receiver);
      return write(scope_, to, fitted(scope_, text, to.size, format.justified),
                   format.isNumeric() ? viewOf(format) : View());
    }
    if (isNumber) offerNothing(receiver);
    forget(scope_, to);
  }

 private:
  void offerNothing(uint32_t receiver) { scope_.offers.push_back({{scope_.at, receiver}}); }

  bool overlaps(const Location& to) const {
    if (format_ == nullptr || !from_.reach.overlaps(to.reach)) return false;
    return from_.kind != Location::Kind::Exact || to.kind != Location::Kind::Exact ||
           from_.address != to.address;
  }

  /// False if nothing is known of what it leaves.
  bool moveToNumber(const Location& to, const Format& format, uint32_t receiver) {
    if (!to.hasSize() || overlaps(to)) return false;
    if (expr_.kind == ExprKind::Repeat) return moveRepeated(to, format, receiver);
    if (format_ != nullptr && format_->isNumeric()) {
      if (!from_.hasSize()) return false;
      if (haveOneLayout(*format_, format)) {
        offerOwnRange(format, receiver);
        write(scope_, to, read(scope_, from_), viewOf(format));
        return true;
      }
      Number number = readNumber(scope_, from_, *format_);
      number.valid = validityAfter(scope_, from_, *format_);
      number.mayBeMinusZero = format_->isSigned;
      store(scope_, number, to, format, {receiver});
      return true;
    }
    if (number_.units) {
      store(scope_, number_, to, format, {receiver});
      return true;
    }
    return moveDigits(to, format, receiver);
  }

  void offerOwnRange(const Format& format, uint32_t receiver) {
    const Number number = readNumber(scope_, from_, format);
    if (!number.units) return offerNothing(receiver);
    const ValueSet& values = scope_.valuesOf(number.units);
    scope_.offers.push_back({{scope_.at, receiver},
                             Bounds{{values.low(), format.scale}, {values.high(), format.scale}}});
  }

  bool moveRepeated(const Location& to, const Format& format, uint32_t receiver) {
    if (!format.isNumeric() || format.scale < 0 || expr_.national || expr_.bytes.empty()) {
      return false;
    }
    const Pieces digits{scope_.memory.literal(expr_.bytes, format.digits)};
    const Pieces period{scope_.memory.literal(expr_.bytes, expr_.bytes.size())};
    if (!scope_.valuesOf(scope_.look(period, {Aspect::Validity})).is(1)) {
      offerNothing(receiver);
      write(scope_, to, {scope_.memory.literal(expr_.bytes, to.size)}, viewOf(format));
      return true;
    }
    // It is an unsigned integer, but compilers differ in how many digits it has.
    const bool isOneDigit = expr_.bytes.find_first_not_of(expr_.bytes[0]) == storage::Bytes::npos;
    const bool isPlain = format.scale == 0 && format.usage == storage::Usage::Display;
    if ((!isOneDigit && !isPlain) || (!scope_.isIbm() && format.isBinary())) return false;
    store(scope_, {scope_.look(digits, {Aspect::Units})}, to, format, {receiver});
    return true;
  }

  bool moveDigits(const Location& to, const Format& format, uint32_t receiver) {
    const bool isText = format_ == nullptr ? expr_.kind == ExprKind::Text
                                           : format_->category == Category::Alphanumeric;
    const Pieces digits = isText ? textOf(scope_, expr_, from_, false).pieces : Pieces();
    if (digits.empty() || sizeOf(digits) > longestDigits) return false;
    scope_.when(
        scope_.look(digits, {Aspect::Validity}),
        [&] { store(scope_, {scope_.look(digits, {Aspect::Units})}, to, format, {receiver}); },
        [&] {
          offerNothing(receiver);
          if (scope_.premises.validity != Validity::OfNumbers) return forget(scope_, to);
          write(scope_, to, {scope_.memory.unknownText(to.size)});
        });
    return true;
  }

  Scope& scope_;
  const Expr& expr_;
  const Format* format_ = nullptr;
  Location from_;
  Number number_;
};

/// The digits of an integer item that does not hold them as text.
Pieces digitsOf(Scope& scope, const Location& from, const Format& format) {
  const Number number = readNumber(scope, from, format);
  if (!number.units || format.scale < 0) return {};
  const View plain{Aspect::Units};
  const NodeId valid = validityOf(scope, from, format);
  const NodeId negated = scope.make(Operator::Subtract, scope.constant(0), number.units);
  const NodeId isNegative = scope.make(Operator::Less, number.units, 0);
  const NodeId magnitude = scope.make(Operator::Choose, isNegative, negated, number.units);
  const NodeId units =
      scope.make(Operator::Remainder, magnitude, Integer::powerOfTen(format.digits));
  return {scope.memory.number(plain, format.digits, units, valid)};
}

}  // namespace

Text textOf(Scope& scope, const Expr& expr, const Location& from, bool raw) {
  scope.mayHalt = scope.mayHalt || expr.national;
  if (expr.national) return {};
  switch (expr.kind) {
    case ExprKind::Repeat:
    case ExprKind::Zero:
      return {.pattern = expr.bytes};
    case ExprKind::Text:
    case ExprKind::Number:
      if (expr.bytes.empty()) return {};
      return {{scope.memory.literal(expr.bytes, expr.bytes.size())}};
    case ExprKind::Read:
      break;
    case ExprKind::Length:
    case ExprKind::Address:
    case ExprKind::Negate:
    case ExprKind::Add:
    case ExprKind::Subtract:
    case ExprKind::Multiply:
    case ExprKind::Divide:
    case ExprKind::Power:
    case ExprKind::Function:
    case ExprKind::Slice:
      scope.mayHalt = true;
      return {};
  }
  const Format& format = scope.program.formatOf(expr.place);
  if (!from.hasSize() || format.category == Category::National) return {};
  if (raw) return {read(scope, from)};
  if (format.category == Category::Float || format.category == Category::Pointer) return {};
  if (!format.isNumeric() || (viewOf(format).isPlain() && format.scale >= 0)) {
    return {read(scope, from)};
  }
  return {digitsOf(scope, from, format)};
}

Pieces fitted(Scope& scope, const Text& text, uint32_t size, bool justified) {
  if (!text.isKnown()) return {scope.memory.unknownBytes(size)};
  if (text.pieces.empty()) return {scope.memory.literal(text.pattern, size)};
  const uint32_t own = sizeOf(text.pieces);
  if (own >= size) return partOf(text.pieces, justified ? own - size : 0, size);
  const uint8_t& space = scope.program.dialect().codePage.fromAscii[' '];
  Pieces pieces = text.pieces;
  pieces.insert(justified ? pieces.begin() : pieces.end(),
                scope.memory.literal({reinterpret_cast<const char*>(&space), 1}, size - own));
  return pieces;
}

void perform(Scope& scope, const program::Move& operation) {
  Mover mover(scope, operation.from);
  for (uint32_t at = 0; at < operation.to.size(); ++at) {
    mover.moveTo(locate(scope, operation.to[at]), scope.program.formatOf(operation.to[at]), at);
  }
}

void perform(Scope& scope, const program::Fill& operation) {
  constexpr size_t largestImage = 1 << 18;
  constexpr int mostRuns = 1000;
  const Location to = locate(scope, operation.to);
  if (!to.hasSize() || operation.image.size() > largestImage) return forget(scope, to);
  const uint32_t size = std::min<size_t>(to.size, operation.image.size());
  scope.budget.spend(size / 16);
  const Piece image = scope.memory.literal(operation.image, size);
  int runs = 0;
  for (uint32_t start = 0; start < size;) {
    uint32_t end = start;
    while (end < size && operation.mask[end]) ++end;
    if (end > start) {
      if (++runs > mostRuns) return forget(scope, to);
      Location run = to;
      run.address += start;
      run.size = end - start;
      write(scope, run, {{image.content, start, run.size}});
    }
    start = end + 1;
  }
}

}  // namespace cobeq::prove
