#include "ops/operand.hpp"

#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/journal.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"
#include "services/commarea.hpp"

namespace cobeq::machine {
namespace {

using program::ExprKind;
using storage::Category;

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
  const storage::Format& format = *ref.format;
  const storage::DecodedNumber decoded =
      decodeQuickly(format, run.dialect(), run.memory.view(ref.extent));
  Number number = core::fixedOf(format, unitsOf(run, ref, decoded));
  number.negativeZero = decoded.negative && decoded.units.isZero();
  const bool isSet = run.memory.isSet(ref.extent);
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
  return {value->units, value->scale, 18, true};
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

/// No record is so large that this makes a difference.
int64_t withinReach(const Integer& bytes) {
  return std::clamp<int64_t>(bytes.toInt64(), INT32_MIN, INT32_MAX);
}

Operand sliceOfFunction(Run& run, const program::Expr& expr) {
  const Text whole = textOf(run, fetch(run, expr.arguments[0]));
  const int64_t width = whole.national ? 2 : 1;
  const int64_t size = whole.size() / width;
  RunRules rules(run);
  const core::Span span = core::sliceOf(
      size, expr.arguments[1], expr.arguments.size() > 2 ? expr.arguments[2] : program::ExprId(),
      run.dialect(), rules);
  const int64_t start = withinReach(span.offset.value);
  const int64_t length = withinReach(span.size.value);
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

Extent extentOf(Run& run, program::PlaceId id, const Integer& offset, const Integer& size) {
  const program::Place& place = run.program.places[id];
  const Binding& binding = run.bindings[place.region];
  const int64_t first = withinReach(offset);
  const int64_t end = first + withinReach(size);
  if (first < 0 || end < first ||
      (binding.address + end > binding.end && !commareaReaches(run, place.region, end))) {
    leaveRecord(run, place);
  }
  return {static_cast<uint32_t>(binding.address + first), static_cast<uint32_t>(end - first)};
}

Ref resolve(Run& run, program::PlaceId id) {
  const program::Place& place = run.program.places[id];
  Extent extent;
  if (place.isFixed()) {
    extent = extentOf(run, id, place.offset, place.size);
  } else {
    RunRules rules(run);
    const core::Span span = core::spanOf(run.program, run.dialect(), id, rules);
    if (place.sliceStart && span.size.value < 1)
      run.undefined(Hazard::OutsideRecord, place.text + " has no positive length");
    extent = extentOf(run, id, span.offset.value, span.size.value);
  }
  if (run.options.journal != nullptr) run.options.journal->touch(id, extent.address, extent.size);
  return {extent, &run.program.formats[place.format]};
}

Operand operandOf(const Ref& ref) {
  return {core::formOf(*ref.format),
          {nullptr, ref.extent, false, ref.format->category == Category::National}};
}

Operand operandOf(Number number) { return {core::formOfResult(true), {}, std::move(number)}; }

Operand operandOf(const Text& text) { return {core::formOfResult(false), text}; }

Operand fetch(Run& run, program::ExprId id) {
  const program::Expr& expr = run.program.exprs[id];
  const Text literal{expr.bytes.data(),
                     {0, static_cast<uint32_t>(expr.bytes.size())},
                     core::isRepeated(expr),
                     expr.national};
  switch (expr.kind) {
    case ExprKind::Read:
      return operandOf(resolve(run, expr.place));
    case ExprKind::Text:
    case ExprKind::Repeat:
      return {core::formOf(expr), literal};
    case ExprKind::Zero:
    case ExprKind::Number:
      return {core::formOf(expr), literal, {core::fixedOf(expr), expr.floating}};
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

Tracked unitsOf(Run& run, const Ref& ref, const storage::DecodedNumber& decoded) {
  if (!run.memory.isSymbolic(ref.extent)) return decoded.units;
  const storage::Format& format = *ref.format;
  const Cell* cell = run.memory.cellAt(ref.extent);
  Tracked units = decoded.units;
  if (cell != nullptr && cell->format->usage == format.usage && cell->format->isNumeric()) {
    if (run.decide(Assumption::Safe, cell->valid)) units = cell->units;
  } else if (decoded.valid) {
    units = unitsThroughView(run, ref, decoded.units);
  } else if (format.usage == storage::Usage::Display) {
    run.decide(Assumption::Safe, run.memory.areDigits(ref.extent));
  }
  return units.value == decoded.units ? units : decoded.units;
}

Number numberOf(Run& run, const Operand& operand, const storage::Format* receiver) {
  if (operand.format == nullptr) {
    return operand.countsAsNumber() ? operand.number : readDigits(run, operand.text, receiver);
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
  if (expr.kind == ExprKind::Number) return {core::fixedOf(expr), expr.floating};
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
  if (core::isOwnText(operand)) return operand.text;
  if (format != nullptr && !format->isNumeric()) {
    run.unsupported("a floating-point item or pointer as text is not modelled");
  }
  const bool isZoned =
      format != nullptr && format->usage == storage::Usage::Display && format->scale >= 0;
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
  return spell(run, absolute(number.units) * Integer::powerOfTen(zeros), digits);
}

Text spell(Run& run, const Tracked& magnitude, int digits) {
  const Extent extent = run.temporary(digits);
  for (int at = 0; at < digits; ++at) {
    run.memory.setByte(extent.address + at, magnitude / Integer::powerOfTen(digits - 1 - at) % 10 +
                                                run.codePage.of('0'));
  }
  return {nullptr, extent};
}

Text translate(Run& run, const Text& text, const std::array<uint8_t, 256>& table) {
  const Extent extent = run.temporary(text.size());
  for (uint32_t at = 0; at < text.size(); ++at) {
    const Tracked byte = byteAt(run, text, at);
    Tracked result = byte.isSymbolic() ? byte : table[byte.value.toInt64()];
    // Each run of bytes that move by the same distance is one choice.
    for (int low = 0, end = 1; byte.isSymbolic() && low < 256; low = end++) {
      const int shift = table[low] - low;
      while (end < 256 && table[end] - end == shift) ++end;
      if (shift != 0) result = choose(within(byte, low, end - 1), byte + shift, result);
    }
    run.memory.setByte(extent.address + at, result);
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

}  // namespace cobeq::machine
