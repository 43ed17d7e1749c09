#include "ops/operand.hpp"

#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/journal.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/int64_fast_path.hpp"
#include "ops/operations.hpp"
#include "services/commarea.hpp"

namespace cobeq::machine {
namespace {

using program::ExprKind;
using storage::Category;

/// Under SSRANGE, a reference that is out of range ends the run with IGZ0006S or its kin.
void failRangeCheck(Run& run) {
  if (run.dialect().checksRanges) run.abend(Hazard::PastTable, "U4038");
}

enum class Bound : uint8_t { Subscript, Length, Other };

/// A value that places depend on. Outside its range it is a hazard, but may stay in the record.
int64_t bounded(Run& run, const Tracked& value, int64_t low, int64_t high,
                Bound kind = Bound::Other) {
  if (!run.decide(Assumption::Safe, within(value, low, high))) {
    run.note(Hazard::PastTable);
    const bool isAllowed =
        kind == Bound::Length && value.value.isZero() && run.dialect().allowsZeroLength;
    if (kind != Bound::Subscript && !isAllowed) failRangeCheck(run);
  }
  return std::clamp<int64_t>(run.pin(value), INT32_MIN, INT32_MAX);
}

/// SSRANGE checks no single subscript, but the address that they come to.
void checkAddress(Run& run, const program::Place& place, int64_t offset) {
  int64_t begin = 0;
  int64_t end = INT64_MAX;
  for (program::ItemId id = place.item; id; id = run.program.items[id].parent) {
    const program::Item& item = run.program.items[id];
    if (!item.occurs) continue;
    begin = item.offset;
    end = begin + int64_t{item.size} * item.occurs->maximum;
  }
  if (offset < begin || offset >= end) failRangeCheck(run);
}

int64_t shrinkage(Run& run, const std::vector<program::Shrink>& tables) {
  int64_t bytes = 0;
  for (const program::Shrink& table : tables) {
    const int64_t rows = bounded(run, integerOf(run, table.count), 0, table.maximum);
    bytes += (table.maximum - rows) * table.stride;
  }
  return bytes;
}

void applyVariableParts(Run& run, program::PlaceId id, int64_t& offset, int64_t& size) {
  const program::Place& place = run.program.places[id];
  const int64_t first = offset;
  for (const program::Subscript& subscript : place.subscripts) {
    const Tracked row = integerOf(run, subscript.value);
    if (run.options.observer != nullptr && &subscript == &place.subscripts.back()) {
      run.options.observer->indexed(run.outcome.at, id, row, offset - first);
    }
    offset += (bounded(run, row, 1, subscript.count, Bound::Subscript) - 1) * subscript.stride;
  }
  if (run.dialect().checksRanges) checkAddress(run, place, offset);
  offset -= shrinkage(run, place.movedBy);
  size -= shrinkage(run, place.shortenedBy);
  if (!place.sliceStart) return;
  const int64_t width = run.program.formats[place.format].category == Category::National ? 2 : 1;
  const int64_t skipped = bounded(run, integerOf(run, place.sliceStart), 1, size / width) - 1;
  offset += skipped * width;
  size -= skipped * width;
  if (place.sliceLength)
    size = bounded(run, integerOf(run, place.sliceLength), 1, size / width, Bound::Length) * width;
  if (size < 1) run.undefined(Hazard::OutsideRecord, place.text + " has no positive length");
}

/// The term of a number that was written through another view.
Tracked unitsThroughView(Run& run, const Ref& ref, const Integer& units) {
  const storage::Format& format = *ref.format;
  if (format.usage == storage::Usage::Display && isAllDigits(run, run.memory.view(ref.extent))) {
    run.decide(Assumption::Safe, run.memory.areDigits(ref.extent));
    return run.memory.digitsAt(ref.extent);
  }
  std::vector<Tracked> bytes;
  for (uint32_t at = 0; at < ref.extent.size; ++at) {
    bytes.push_back(run.memory.byteAt(ref.extent.address + at));
  }
  const auto decode = [&format, &dialect = run.dialect()](std::span<const Integer> values) {
    storage::Bytes raw;
    for (const Integer& value : values) raw += static_cast<char>(value.toInt64());
    return storage::decodeNumber(format, dialect, raw).units;
  };
  return opaque(units, bytes, std::hash<std::string>()(format.picture) + format.size, decode);
}

Number readFixedPoint(Run& run, const Ref& ref, bool keepsSign = false) {
  if (Word word; run.options.journal == nullptr && WordReader(run).read(ref, word)) {
    return {word.units, word.scale, word.integerPlaces};
  }
  const storage::Format& format = *ref.format;
  storage::DecodedNumber decoded =
      storage::decodeNumber(format, run.dialect(), run.memory.view(ref.extent));
  Number number{.scale = format.scale, .integerPlaces = std::max(format.digits - format.scale, 0)};
  number.negativeZero = decoded.negative && decoded.units.isZero();
  number.units = std::move(decoded.units);
  const bool isSet = run.memory.isSet(ref.extent);
  if (run.memory.isSymbolic(ref.extent)) {
    const Cell* cell = run.memory.cellAt(ref.extent);
    Tracked units = number.units;
    if (cell != nullptr && cell->format->usage == format.usage && cell->format->isNumeric()) {
      if (run.decide(Assumption::Safe, cell->valid)) units = cell->units;
    } else if (decoded.valid) {
      units = unitsThroughView(run, ref, number.units.value);
    } else if (format.usage == storage::Usage::Display) {
      run.decide(Assumption::Safe, run.memory.areDigits(ref.extent));
    }
    if (units.value == number.units.value) number.units = std::move(units);
  }
  if (!run.isIbm) gnucobol::checkItem(run, format);
  if (!run.isIbm && !keepsSign) gnucobol::punchSign(run, ref);
  if (!run.dialect().invalidDataOptions.empty() && format.usage == storage::Usage::Binary &&
      number.units.value.digitCount() > format.digits) {
    run.note(Hazard::InvalidDigits);
  }
  if (isSet && decoded.valid) return number;
  if (isSet && run.isIbm && decoded.dataException && format.usage == storage::Usage::Packed) {
    // A MOVE or a comparison can be compiled to instructions that check nothing.
    if (!std::holds_alternative<program::Compute>(
            run.program.instructions[run.outcome.at].operation)) {
      run.restOn(Hazard::InvalidDigits);
    }
    run.abend(Hazard::DataException, "S0C7");
  }
  if (run.doubt(isSet ? Hazard::InvalidDigits : Hazard::UnsetStorage)) {
    number.units = Integer::powerOfTen(format.digits) * 7 / 9;
  }
  return number;
}

Number readFloat(Run& run, const Ref& ref) {
  if (!run.memory.isSet(ref.extent)) run.restOn(Hazard::UnsetStorage);
  const auto value = storage::decodeFloat(*ref.format, run.dialect(), run.memory.view(ref.extent));
  if (!value) run.undefined(Hazard::OutsideDomain, "a floating-point item holds no number");
  if (run.isIbm) return floatItemOf(*ref.format, *value);
  return {.units = value->units, .scale = value->scale, .integerPlaces = 18, .inexact = true};
}

Number readEdited(Run& run, const Ref& ref) {
  if (!run.memory.isSet(ref.extent)) run.restOn(Hazard::UnsetStorage);
  const ByteView bytes = run.memory.view(ref.extent);
  const Decimal value = storage::deEdit(*ref.format, run.dialect(), bytes);
  Number number{value.units, value.scale, std::max(ref.format->digits - ref.format->scale, 0)};
  number.negativeZero =
      value.units.isZero() && storage::isEditedNegative(*ref.format, run.dialect(), bytes);
  if (run.isIbm && run.memory.isSet(ref.extent)) {
    storage::Bytes edited(bytes);
    storage::editNumber(*ref.format, run.dialect(), value, value.units < 0 || number.negativeZero,
                        edited);
    if (edited != bytes) run.restOn(Hazard::InvalidDigits);
  }
  const Cell* cell = run.memory.cellAt(ref.extent);
  if (cell != nullptr && cell->units.value == value.units) number.units = cell->units;
  return number;
}

Number readDigits(Run& run, Text text, const storage::Format* receiver) {
  constexpr uint32_t longest = 40;
  if (text.national) run.unsupported("national text as a number is not modelled");
  if (text.size() > longest && isAllDigits(run, view(run, text))) {
    text = text.part(text.size() - longest, longest);
  }
  if (text.literal != nullptr) text = temporaryText(run, view(run, text));
  const int places = static_cast<int>(text.size());
  if (!isSet(run, text)) run.restOn(Hazard::UnsetStorage);
  if (run.decide(Assumption::Safe, run.memory.areDigits(text.extent))) {
    return {run.memory.digitsAt(text.extent), 0, places};
  }
  if (run.doubt(Hazard::TextAsNumber)) return {Integer::powerOfTen(longest) * 7 / 9, 0, places};
  if (!run.isIbm) return gnucobol::parseText(run, view(run, text), receiver);
  Integer units;
  for (const unsigned char byte : view(run, text)) {
    units = (units * 10 + (byte & 15) % 10) % Integer::powerOfTen(longest);
  }
  return {units, 0, places};
}

Operand sliceOfFunction(Run& run, const program::Expr& expr) {
  const Text whole = textOf(run, fetch(run, expr.arguments[0]));
  const int64_t width = whole.national ? 2 : 1;
  const int64_t size = whole.size() / width;
  const int64_t start = bounded(run, integerOf(run, expr.arguments[1]), 1, size) - 1;
  const int64_t length = expr.arguments.size() > 2 ? bounded(run, integerOf(run, expr.arguments[2]),
                                                             1, size - start, Bound::Length)
                                                   : size - start;
  if (start < 0 || length < 1 || start + length > size) {
    run.undefined(Hazard::OutsideRecord, "the range leaves the function's result");
  }
  return operandOf(whole.part(start * width, length * width));
}

Operand addressOf(Run& run, program::PlaceId place) {
  if (!place || run.bindings[run.program.places[place].region].end == 0) return operandOf(Number{});
  const WholeCommarea whole(run);
  return operandOf(Number{resolve(run, place).extent.address + pointerBias, 0, 10});
}

[[noreturn]] void leaveRecord(Run& run, const program::Place& place) {
  const auto bindsIt = [&](const program::Instruction& instruction) {
    const auto* bind = std::get_if<program::Bind>(&instruction.operation);
    return bind != nullptr && bind->region == place.region;
  };
  std::string detail = " is outside its record";
  if (run.bindings[place.region].end == 0) {
    detail = std::any_of(run.program.instructions.begin(), run.program.instructions.end(), bindsIt)
                 ? " has no address in the program's storage; z/OS control blocks are not modelled"
                 : " has no address";
  }
  run.undefined(Hazard::OutsideRecord, place.text + detail);
}

}  // namespace

Ref resolve(Run& run, program::PlaceId id) {
  WordReader reader(run);
  if (Ref ref; run.options.journal == nullptr && reader.locate(id, ref)) {
    reader.report();
    return ref;
  }
  const program::Place& place = run.program.places[id];
  int64_t offset = place.offset;
  int64_t size = place.size;
  if (!place.isFixed()) applyVariableParts(run, id, offset, size);
  const Binding& binding = run.bindings[place.region];
  if (offset < 0 || size < 0 ||
      (binding.address + offset + size > binding.end &&
       !commareaReaches(run, place.region, offset + size))) {
    leaveRecord(run, place);
  }
  const Extent extent{static_cast<uint32_t>(binding.address + offset), static_cast<uint32_t>(size)};
  if (run.options.journal != nullptr) run.options.journal->touch(id, extent.address, extent.size);
  return {extent, &run.program.formats[place.format]};
}

Operand operandOf(const Ref& ref) {
  const Category category = ref.format->category;
  Operand operand;
  operand.kind = ExprKind::Read;
  operand.format = ref.format;
  operand.isNumber =
      category == Category::Numeric || category == Category::Float || category == Category::Pointer;
  operand.text.extent = ref.extent;
  operand.text.national = category == Category::National;
  return operand;
}

Operand operandOf(Number number) {
  return {.kind = ExprKind::Function, .isNumber = true, .number = std::move(number)};
}

Operand operandOf(const Text& text) { return {.kind = ExprKind::Function, .text = text}; }

Operand fetch(Run& run, program::ExprId id) {
  const program::Expr& expr = run.program.exprs[id];
  const Text literal = literalText(expr);
  switch (expr.kind) {
    case ExprKind::Read:
      return operandOf(resolve(run, expr.place));
    case ExprKind::Text:
    case ExprKind::Repeat:
      return {.kind = expr.kind, .text = literal};
    case ExprKind::Zero:
      return {.kind = expr.kind, .text = literal, .number = {0, 0, 1}};
    case ExprKind::Number:
      return {.kind = expr.kind,
              .isNumber = true,
              .text = literal,
              .number = {expr.number.units, expr.number.scale,
                         std::max(expr.digits - expr.number.scale, 0), expr.floating}};
    case ExprKind::Length: {
      const WholeCommarea whole(run);
      return operandOf(Number{resolve(run, expr.place).extent.size, 0, 9});
    }
    case ExprKind::Address:
      return addressOf(run, expr.place);
    case ExprKind::Function:
      return callFunction(run, expr);
    case ExprKind::Slice:
      return sliceOfFunction(run, expr);
    default:
      break;
  }
  Precision precision;
  addPrecision(run.program, id, precision);
  return operandOf(calculate(run, id, precision));
}

Number numberOf(Run& run, const Operand& operand, const storage::Format* receiver) {
  if (operand.format == nullptr) {
    const bool known = operand.isNumber || operand.kind == ExprKind::Zero;
    return known ? operand.number : readDigits(run, operand.text, receiver);
  }
  const Ref ref{operand.text.extent, operand.format};
  switch (operand.format->category) {
    case Category::Numeric:
      if (!run.isIbm) gnucobol::checkDigits(run, ref);
      return readFixedPoint(run, ref, operand.keepsSign);
    case Category::Float:
      return readFloat(run, ref);
    case Category::NumericEdited:
      return readEdited(run, ref);
    case Category::Pointer:
      if (!run.memory.isSet(ref.extent)) run.restOn(Hazard::UnsetStorage);
      return {packedValue(run.memory.view(ref.extent)), 0, 10};
    default:
      return readDigits(run, operand.text, receiver);
  }
}

Number numberOf(Run& run, program::ExprId id) {
  const program::Expr& expr = run.program.exprs[id];
  if (expr.kind == ExprKind::Read && run.program.formatOf(expr.place).isNumeric()) {
    return readFixedPoint(run, resolve(run, expr.place));
  }
  if (Word word; literalWord(expr, word)) return {word.units, word.scale, word.integerPlaces};
  return numberOf(run, fetch(run, id));
}

Tracked integerOf(Run& run, program::ExprId id) {
  const Number number = numberOf(run, id);
  if (!number.inexact || !run.isIbm) return cutTo(number, 0);
  // A conversion rounds, but the manual has the fraction of a length or position cut.
  Tracked whole = unitsOfFloat(run, number, 0);
  if (whole.value != cutTo(number, 0).value) run.restOn(Hazard::FloatEdge);
  return whole;
}

Text textOf(Run& run, const Operand& operand) {
  const storage::Format* format = operand.format;
  if (!operand.isNumber || operand.kind == ExprKind::Number) return operand.text;
  if (format != nullptr && !format->isNumeric()) {
    run.unsupported("a floating-point item or pointer as text is not modelled");
  }
  const bool isZoned =
      format != nullptr && format->usage == storage::Usage::Display && format->scale >= 0;
  if (isZoned && !format->isSigned) return operand.text;
  if (isZoned && !storage::decodeNumber(*format, run.dialect(), view(run, operand.text)).valid) {
    run.restOn(Hazard::InvalidDigits);
    const bool leading = format->sign == storage::SignPosition::LeadingSeparate;
    const Text digits = operand.text.part(leading ? 1 : 0, format->digits);
    if (!run.isIbm || format->sign > storage::SignPosition::Leading) return digits;
    // The sign is taken off by setting its zone, which makes a zero of a space.
    storage::Bytes bytes(view(run, digits));
    (format->sign == storage::SignPosition::Leading ? bytes.front() : bytes.back()) |= '\xF0';
    return temporaryText(run, bytes);
  }
  const Number number = numberOf(run, operand);
  const int zeros = std::max(-number.scale, 0);
  const int digits = format != nullptr ? format->digits + zeros
                                       : std::max(number.integerPlaces + number.scale + zeros,
                                                  number.units.value.digitCount() + zeros);
  const Tracked magnitude = absolute(number.units) * Integer::powerOfTen(zeros);
  const Extent extent = run.temporary(digits);
  for (int at = 0; at < digits; ++at) {
    run.memory.setByte(extent.address + at, magnitude / Integer::powerOfTen(digits - 1 - at) % 10 +
                                                run.codePage.of('0'));
  }
  return {nullptr, extent};
}

Text nationalOf(Run& run, const Text& text) {
  if (text.national) return text;
  storage::Bytes wide;
  for (const unsigned char byte : view(run, text)) {
    const char32_t character = run.dialect().codePage.toUnicode[byte];
    wide += {static_cast<char>(character >> 8), static_cast<char>(character & 0xFF)};
  }
  Text result = temporaryText(run, wide);
  result.repeats = text.repeats;
  result.national = true;
  return result;
}

Text temporaryText(Run& run, ByteView bytes) {
  const Extent extent = run.temporary(bytes.size());
  std::ranges::copy(bytes, run.memory.overwrite(extent).begin());
  return {nullptr, extent};
}

Tracked byteAt(Run& run, const Text& text, uint32_t index) {
  if (text.repeats) index %= text.size();
  if (text.literal != nullptr) return static_cast<uint8_t>(text.literal[index]);
  return run.memory.byteAt(text.extent.address + index);
}

bool isAllDigits(const Run& run, ByteView bytes) {
  const uint8_t zero = run.codePage.of('0');
  return std::ranges::all_of(bytes, [&](uint8_t byte) { return byte >= zero && byte <= zero + 9; });
}

}  // namespace cobeq::machine
