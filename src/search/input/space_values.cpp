// Reads and writes the values of a space's variables on a tape.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "input/space.hpp"

namespace cobeq::search {

std::span<const int64_t> Space::plainOf(SlotAt at) const {
  const Slot& slot = *at.slot;
  const uint32_t row = at.row % plainRows;
  if (row == 0 || slot.kind == SlotKind::Choice) return {&plain_[slot.first], slot.count};
  const int64_t* values = laterRows_[slot.stream.index][row];
  if (values == nullptr) values = makePlainRow(slot.stream, row);
  return {values + (slot.first - streams()[slot.stream].first), slot.count};
}

int64_t Space::valueOf(const Input& input, Key key) const {
  if (const auto own = input.find(key)) return *own;
  const Slot& slot = slotOf(key.variable);
  if (slot.pastCount && key.row >= input.countOf(streams()[slot.stream])) return *slot.pastCount;
  return plainOf({&slot, key.row})[key.variable - slot.first];
}

void Space::read(const Input& input, SlotAt at, std::vector<int64_t>& values) const {
  if (at.slot->kind == SlotKind::Choice) return values.assign(1, valueOf(input, at.key()));
  const std::span<const int64_t> plain = plainOf(at);
  values.assign(plain.begin(), plain.end());
  for (const Setting& setting : input.within(at.key(), at.slot->count))
    values[setting.key.variable - at.slot->first] = setting.value;
}

void Space::set(Input& input, Key key, int64_t value) const {
  const SlotAt at{&slotOf(key.variable), key.row};
  std::vector<int64_t> values;
  read(input, at, values);
  values[key.variable - at.slot->first] = value;
  set(input, at, values);
}

void Space::set(Input& input, SlotAt at, std::span<const int64_t> values) const {
  const std::span<const int64_t> plain = plainOf(at);
  // A text in a row keeps all its bytes, since those of another row would spell another word.
  const bool keepsAll = at.slot->pastCount || (at.slot->stream && at.slot->kind == SlotKind::Text &&
                                               !std::ranges::equal(values, plain));
  std::vector<Setting> own;
  for (uint32_t offset = 0; offset < values.size(); ++offset) {
    if (keepsAll || values[offset] != plain[offset])
      own.push_back({at.key(offset), values[offset]});
  }
  input.replace(at.key(), at.slot->count, own);
}

std::vector<Setting> Space::wholeRow(const Input& input, StreamId id, uint32_t row) const {
  const Stream& stream = streams()[id];
  std::vector<Setting> all;
  for (uint32_t variable = stream.first; variable < stream.end; ++variable)
    all.push_back({{row, variable}, valueOf(input, {row, variable})});
  return all;
}

std::vector<SlotAt> Space::differences(const Input& a, const Input& b) const {
  std::vector<Setting> apart;
  std::ranges::set_symmetric_difference(a.settings(), b.settings(), std::back_inserter(apart));
  std::vector<SlotAt> slots = mapped(apart, [&](const Setting& one) {
    return SlotAt{&slotOf(one.key.variable), one.key.row};
  });
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

void Space::addUnusual(SlotAt at, std::span<Input> inputs) const {
  const storage::CodePage& codePage = decision_.program->dialect().codePage;
  const Slot& slot = *at.slot;
  if (slot.field == nullptr || slot.field->reference.starts_with("EIB")) return;
  if (slot.kind != SlotKind::Text) {
    if (slot.kind == SlotKind::Number && variables_[slot.first].low <= 1 &&
        variables_[slot.first].high >= 1)
      set(inputs[2], at.key(), 1);
    return set(inputs[3], at.key(1), variables_[slot.first + 1].low.toInt64());
  }
  const size_t ordinal =
      slot.row ? slot.kin + *slot.row + at.row : slot.field - decision_.interface.inputs.data();
  std::vector<int64_t> bytes(slot.count, codePage.of(' '));
  set(inputs[1], at, bytes);
  const Role role = slot.meaning->role;
  if (role == Role::Words || role == Role::Moment || role == Role::Flag) return;
  // An amount of as many digits as its field has room for would overflow.
  const uint32_t digits = usage_.amounts.contains(slot.home) && slot.count > 11 ? 5 : slot.count;
  for (uint32_t index = 0; index < digits; ++index)
    bytes[index] = codePage.of(static_cast<char>('1' + (ordinal + index) % 9));
  set(inputs[0], at, bytes);
  if (usage_.amounts.contains(slot.home)) set(inputs[2], at.key(), codePage.of('-'));
}

std::vector<Input> Space::firstInputs() const {
  constexpr uint32_t rows = 3;
  constexpr size_t unusual = 4;
  size_t examples = 1;
  for (const Slot& slot : slots_) examples = std::max(examples, slot.examples.size());
  std::vector<Input> inputs(examples + unusual);
  for (uint32_t row = 0; row < rows; ++row) {
    for (const Slot& slot : slots_) {
      if (row > 0 && !slot.stream) continue;
      addUnusual({&slot, row}, std::span(inputs).last(unusual));
      for (size_t at = 1; at < examples && !slot.examples.empty(); ++at) {
        const size_t turn = at + row + slot.row.value_or(0);
        set(inputs[at], {&slot, row}, slot.examples[turn % slot.examples.size()]);
      }
    }
  }
  for (const StreamId id : streams().ids()) {
    const Stream& stream = streams()[id];
    if (stream.kind == StreamKind::Records && stream.mostRows > 1)
      inputs.emplace_back().insertRows(stream, 1, 1, wholeRow({}, id, 0));
  }
  return inputs;
}

formats::Object Space::fieldsOf(const machine::Machine& machine) const {
  const program::Program& program = *decision_.program;
  formats::Object given;
  given.reserve(decision_.interface.inputs.size() + 1);
  for (const analysis::Field& field : decision_.interface.inputs) {
    given.emplace_back(field.key, analysis::decode(program, field, machine.bytesOf(field)));
  }
  if (decision_.interface.readsClock) {
    const storage::ByteView digits =
        machine.bytesOf({.region = machine::clockRegion, .size = machine::clockSize});
    given.emplace_back(
        "$clock", formats::text(machine::clockText(program.dialect().codePage.decode(digits))));
  }
  return given;
}

Input Space::inputOf(const machine::Machine& machine) const {
  Input input;
  for (const Slot& slot : interfaceSlots()) {
    if (!slot.pattern.empty()) continue;
    const bool isText = slot.kind == SlotKind::Text;
    const storage::ByteView bytes =
        machine.bytesOf({.region = slot.span.region,
                         .offset = slot.span.offset,
                         .size = isText ? slot.count : slot.format.size});
    if (isText) {
      set(input, {&slot},
          mapped(bytes, [](char one) -> int64_t { return static_cast<uint8_t>(one); }));
      continue;
    }
    const bool isClock = slot.kind == SlotKind::Clock;
    const storage::DecodedNumber number =
        storage::decodeNumber(slot.format, decision_.program->dialect(), bytes);
    const Integer units = isClock ? number.units / 100'000'000 : number.units;
    set(input, {0, slot.first}, std::clamp<Integer>(units, -largestUnits, largestUnits).toInt64());
    if (!isClock && !number.valid) input.set({0, slot.first + 1}, 0);
  }
  return input;
}

}  // namespace cobeq::search
