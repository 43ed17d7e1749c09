#include "input/slot.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

using machine::Tracked;

void putWithLetter(machine::Machine& machine, const Slot& slot, uint32_t offset,
                   const Integer& units) {
  const storage::Dialect& dialect = machine.decision().program->dialect();
  storage::Bytes bytes(slot.span.size, '\0');
  storage::encodeNumber(slot.format, dialect, units, bytes);
  const bool isZoned = slot.format.usage == storage::Usage::Display;
  bytes[(bytes.size() - 1) / 2] = static_cast<char>(isZoned ? dialect.codePage.of('X') : 0xAA);
  machine.put(slot.span.region, offset, bytes);
}

/// Puts a date's digits where the pattern has letters.
void putPattern(machine::Machine& machine, const Slot& slot, uint32_t offset, const Tracked& date) {
  const storage::CodePage& codePage = machine.decision().program->dialect().codePage;
  const bool isOrdinal = slot.pattern.find("DDD") != std::string::npos;
  Tracked number;
  for (size_t at = 0; at < slot.pattern.size();) {
    const char symbol = slot.pattern[at];
    const size_t end = std::min(slot.pattern.find_first_not_of(symbol, at), slot.pattern.size());
    const Tracked part = symbol == 'Y'   ? date / 10000
                         : symbol == 'M' ? date / 100
                         : isOrdinal ? dayNumber(date) - dayNumber(date / 10000 * 10000 + 101) + 1
                                     : date;
    const Integer& radix = Integer::powerOfTen(end - at);
    number = concatenate(number, absolute(part) % radix, radix);
    for (; at < end && !slot.format.isNumeric(); ++at) {
      const bool isDigit = symbol == 'Y' || symbol == 'M' || symbol == 'D';
      machine.putByte(
          slot.span.region, offset + at,
          isDigit ? absolute(part) / Integer::powerOfTen(end - at - 1) % 10 + codePage.of('0')
                  : Tracked(codePage.of(symbol)));
    }
    at = end;
  }
  if (slot.format.isNumeric()) machine.putNumber(slot.span.region, offset, slot.format, number, 1);
}

template <class Value>
void putValues(machine::Machine& machine, const Slot& slot, const Value* own, uint32_t base) {
  const uint32_t offset = base + slot.span.offset;
  if (slot.kind == SlotKind::Clock) {
    const Tracked second = own[1];
    const Tracked time =
        second / 3600 * 1000000 + second / 60 % 60 * 10000 + second % 60 * 100 + own[2];
    machine.putNumber(machine::clockRegion, 0, slot.format, concatenate(own[0], time, 100000000),
                      1);
  } else if (!slot.pattern.empty()) {
    putPattern(machine, slot, offset, own[0]);
  } else if (slot.kind != SlotKind::Text) {
    const Tracked content = own[1];
    if (content.value == withLetter) {
      putWithLetter(machine, slot, offset, Tracked(own[0]).value);
    } else {
      machine.putNumber(slot.span.region, offset, slot.format, own[0], less(0, content));
    }
  } else if constexpr (std::is_same_v<Value, int64_t>) {
    thread_local storage::Bytes bytes;
    bytes.assign(own, own + slot.count);
    machine.put(slot.span.region, offset, bytes);
  }
}

}  // namespace

storage::Format digitsFormat(int digits) {
  return {.category = storage::Category::Numeric,
          .size = static_cast<uint32_t>(digits),
          .digits = digits,
          .picture = "9(" + std::to_string(digits) + ")"};
}

void put(machine::Machine& machine, const Slot& slot, const int64_t* values, uint32_t base) {
  putValues(machine, slot, values, base);
}

void put(machine::Machine& machine, const Slot& slot, const Tracked* values, uint32_t base) {
  putValues(machine, slot, values, base);
}

}  // namespace cobeq::search
