// Lowers places, and the reading of an operand as a number or as text.
#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "lower/lowering.hpp"

namespace cobeq::core {
namespace {

/// Of a text that is read as a number.
constexpr int mostTextDigits = 40;

bool handlesAbends(const program::Program& program) {
  return std::ranges::any_of(program.instructions, [](const program::Instruction& instruction) {
    const auto* effect = std::get_if<program::Effect>(&instruction.operation);
    return effect != nullptr && effect->kind == program::EffectKind::Cics &&
           effect->command.starts_with("HANDLE ABEND");
  });
}

Quantity loadItem(Lowering& lowering, const Value& item, bool keepsSign) {
  const storage::Format& format = *item.format;
  refuseIf(!lowering.isIbm && !gnucobol::faultOfItem(format).empty());
  const storage::UnitRange range = storage::servedRange(format);
  const bool punches = !lowering.isIbm && !keepsSign && gnucobol::isPunched(format);
  const Tracked units =
      lowering.builder.yield(Load{item.text->step, &format, punches}, range.low, range.high);
  if (!lowering.dialect.invalidDataOptions.empty() && format.usage == storage::Usage::Binary) {
    const Integer largest = Integer::powerOfTen(format.digits) - 1;
    lowering.require(within(units, -largest, largest));
  }
  Quantity number{fixedOf(format, units)};
  if (hasMinusZero(format)) number.load = lowering.builder.stepOf(units);
  return number;
}

/// The offset is linear in the indexes, so its value for any of theirs gives the base.
void addStrides(Lowering& lowering, const Tracked& offset, Locate& step) {
  const program::Place& place = lowering.program.places[step.place];
  Integer base = offset.value;
  size_t next = 0;
  const auto add = [&](int64_t low, int64_t high, uint32_t bytes) {
    const Tracked& index = lowering.pinned[next++];
    step.strides.push_back({lowering.builder.stepOf(index), low, high, bytes});
    base = base - index.value * bytes;
  };
  for (const program::Subscript& it : place.subscripts) add(1, it.count, it.stride);
  for (const program::Shrink& it : place.movedBy) add(0, it.maximum, it.stride);
  next += place.shortenedBy.size();
  if (place.sliceStart) {
    const bool isWide =
        lowering.program.formatOf(step.place).category == storage::Category::National;
    add(1, place.size / (isWide ? 2 : 1), isWide ? 2 : 1);
  }
  step.base = base.toInt64();
}

Quantity loadDigits(Lowering& lowering, const TextValue& text) {
  refuseIf(text.size.isSymbolic() || text.size.value < 1 || text.size.value > mostTextDigits);
  const int places = static_cast<int>(text.size.value.toInt64());
  if (text.step) {
    const Integer largest = Integer::powerOfTen(places) - 1;
    return {{lowering.builder.yield(Digits{text.step}, 0, largest), 0, places}};
  }
  refuseIf(!isAllDigits(lowering.dialect.codePage, text.literal.bytes));
  Integer units;
  for (const char byte : text.literal.bytes) units = units * 10 + (byte & 0xF);
  return {{units, 0, places}};
}

}  // namespace

Tracked Lowering::guard(Loss loss, const Tracked& truth) {
  if (isNever(truth)) return truth;
  const Tracked met = builder.yield(Guard{loss, builder.stepOf(truth)});
  return truth.isSymbolic() ? met : truth;
}

Tracked Lowering::integerOf(program::ExprId expr) { return cutTo(numberOf(fetch(expr)), 0); }

Tracked Lowering::pin(const Tracked& value) {
  pinned.push_back(value);
  if (value.isSymbolic()) builder.hook(Hook::Kind::Pin, value);
  return value;
}

void Lowering::indexed(program::PlaceId place, const Tracked& row, const Tracked& shift) {
  builder.hook(Hook::Kind::Index, row, place, shift);
}

void Lowering::failRangeCheck(const Tracked& truth) { halt(truth, rangeAbend); }

void Lowering::require(const Tracked& truth) {
  refuseIf(isNever(truth));
  if (truth.isSymbolic()) builder.add(Require{builder.stepOf(truth)});
}

void Lowering::halt(const Tracked& truth, std::string_view abend) {
  if (isNever(truth)) return;
  const bool isOfCics = !abend.empty() && program.isUnderCics();
  if (isOfCics && handlesAbends(program)) return require(negation(truth));
  builder.add(Halt{builder.stepOf(truth), isOfCics ? abendUnderCics(abend) : std::string(abend)});
}

void Lowering::doubt(const Tracked& truth) {
  if (reading) return require(negation(truth));
  if (!isNever(truth)) builder.hook(Hook::Kind::Doubt, truth);
}

Value Lowering::locate(program::PlaceId id, const Tracked& when, bool isMeasured) {
  const program::Place& place = program.places[id];
  if (!place.isFixed()) require(when);
  std::vector<Tracked> outer = std::exchange(pinned, {});
  const Span span = spanOf(program, dialect, id, *this);
  if (place.sliceStart) halt(less(span.size, 1));
  Locate step{id, builder.stepOf(span.offset), builder.stepOf(span.size),
              place.isFixed() ? builder.conditionOf(when) : StepId(), isMeasured};
  addStrides(*this, span.offset, step);
  pinned = std::move(outer);
  return {formOf(program.formats[place.format]),
          TextValue{builder.add(std::move(step)), span.size}};
}

Value Lowering::fetch(program::ExprId id) {
  using program::ExprKind;
  const program::Expr& expr = program.exprs[id];
  refuseIf(expr.national || expr.floating || expr.kind == ExprKind::Address ||
           expr.kind == ExprKind::Slice);
  if (expr.kind <= ExprKind::Zero) {
    refuseIf(expr.bytes.empty() && expr.kind != ExprKind::Number);
    return {formOf(expr),
            TextValue{{}, expr.bytes.size(), {expr.bytes, isRepeated(expr)}},
            {fixedOf(expr)}};
  }
  if (expr.kind == ExprKind::Read) {
    const storage::Category category = program.formatOf(expr.place).category;
    refuseIf(category == storage::Category::National || category >= storage::Category::Float);
    return locate(expr.place);
  }
  if (expr.kind == ExprKind::Length)
    return {formOfResult(true), {}, {{locate(expr.place, 1, true).text->size, 0, 9}}};
  if (expr.kind == ExprKind::Function) return call(expr);
  Precision precision;
  addPrecision(program, id, precision);
  return {formOfResult(true), {}, calculate(id, precision)};
}

Quantity Lowering::numberOf(const Value& value, bool keepsSign) {
  if (value.format == nullptr)
    return value.countsAsNumber() ? value.number : loadDigits(*this, *value.text);
  if (value.format->isNumeric()) return loadItem(*this, value, keepsSign);
  refuseIf(value.format->category > storage::Category::AlphanumericEdited);
  return loadDigits(*this, *value.text);
}

TextValue Lowering::textOf(const Value& value, bool withZerosOfP) {
  if (isOwnText(value)) return *value.text;
  const Quantity number = numberOf(value);
  const int zeros = withZerosOfP ? std::max(-number.scale, 0) : 0;
  const int digits =
      value.format != nullptr ? value.format->digits : number.integerPlaces + number.scale;
  // A computed number has as many digits as its value needs.
  refuseIf(value.format == nullptr && (number.mayLackPlaces || number.scale < 0 || digits == 0 ||
                                       builder.digitsOf(number.units) > digits));
  const Tracked magnitude = absolute(number.units) * Integer::powerOfTen(zeros);
  return {builder.add(Spell{builder.stepOf(magnitude), digits + zeros}), digits + zeros};
}

StepId Lowering::stepOf(const TextValue& text) {
  return text.step ? text.step : builder.add(text.literal);
}

Tracked Lowering::isMinusZero(const Quantity& number) {
  return number.load ? builder.yield(IsMinusZero{number.load}) : 0;
}

}  // namespace cobeq::core
