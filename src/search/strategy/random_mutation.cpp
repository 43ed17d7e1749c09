#include "strategy/random_mutation.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"

namespace cobeq::search {

const Input& RandomMutator::anyDonor() {
  if (donors_.empty() || below(2) == 0) return anySample();
  return scout_.pool().samples[donors_[below(donors_.size())]].input;
}

/// Half of them are from the tests around the site.
template <class Entry>
const Entry& RandomMutator::anyLiteral(const std::vector<Entry>& entries) {
  constexpr size_t reach = 12;
  if (below(2) == 0) return entries[below(entries.size())];
  const size_t near = std::ranges::lower_bound(entries, site_, {}, &Entry::at) - entries.begin();
  const size_t first = near - std::min(near, reach);
  return entries[std::min(first + below(reach + reach / 2), entries.size() - 1)];
}

std::optional<SlotAt> RandomMutator::anySlot(const Input& input) {
  const std::vector<SlotAt>& used = scout_.slots();
  const size_t source = below(4);
  const std::span<const Setting> settings = (source == 0 ? input : anyDonor()).settings();
  if (source < 2 && !settings.empty()) {
    const Key key = settings[below(settings.size())].key;
    return SlotAt{&space_.slotOf(key.variable), key.row};
  }
  if (used.empty()) return std::nullopt;
  return used[below(used.size())];
}

void RandomMutator::borrow(Input& input, const Input& donor, size_t most) {
  const std::vector<SlotAt> differing = space_.differences(input, donor);
  for (size_t count = 0; count < most && !differing.empty(); ++count) {
    const SlotAt at = differing[below(differing.size())];
    input.replace(at.key(), at.slot->count, donor.within(at.key(), at.slot->count));
  }
}

/// Has what each of the two inputs was changed for, as far as they agree.
void RandomMutator::splice(Input& input, const Input& donor) {
  const bool yields = below(2) == 0;
  for (const SlotAt at : space_.differences(donor)) {
    if (yields || input.within(at.key(), at.slot->count).empty())
      input.replace(at.key(), at.slot->count, donor.within(at.key(), at.slot->count));
  }
}

/// What is valid in one row of a table usually is in the others.
void RandomMutator::borrowRow(Input& input) {
  const std::optional<SlotAt> from = anySlot(input);
  if (!from || from->slot->field == nullptr ||
      (from->slot->field->rows.empty() && !from->slot->row))
    return;
  const Slot& slot = *from->slot;
  const bool toAll = below(2) == 0;
  size_t left = 16;
  space_.read(input, *from, values_);
  for (const SlotAt to : scout_.slots()) {
    if (to.slot->kind != slot.kind || to.slot->count != slot.count ||
        to.slot->field->item != slot.field->item || (!toAll && below(3) > 0))
      continue;
    const solver::Variable& variable = space_.variable(to.slot->first);
    if (values_.front() < variable.low || values_.front() > variable.high) continue;
    space_.set(input, to, values_);
    if (--left == 0) break;
  }
}

/// Repeats, drops or moves a row, puts in one of the donor's, or cuts the tape.
void RandomMutator::rearrange(Input& input, const Input& donor) {
  const std::vector<Ask>& asks = scout_.asks();
  if (asks.empty()) return;
  const Ask& ask = asks[below(asks.size())];
  const Stream& stream = space_.streams()[ask.stream];
  const std::span<const Setting> own = input.rowOf(stream, ask.row);
  switch (below(8)) {
    case 0:
      return input.eraseRow(stream, ask.row);
    case 1: {
      const std::vector<Setting> row(own.begin(), own.end());
      input.eraseRow(stream, ask.row);
      return input.insertRows(stream, below(ask.row + 1), 1, row);
    }
    case 2:
      return input.insertRows(stream, ask.row + 1, 1 + below(2),
                              space_.wholeRow(input, ask.stream, ask.row));
    case 3:
      return input.insertRows(stream, ask.row + 1, 1 + below(2), own);
    case 4:
      return cutAfter(space_.streams(), asks, ask.step, input);
    default:
      const uint32_t rows = std::max(donor.rowsSetIn(stream), 1U);
      return input.insertRows(stream, ask.row + below(2), 1, donor.rowOf(stream, below(rows)));
  }
}

Integer RandomMutator::otherNumber(const Slot& slot, int64_t value) {
  const solver::Variable& variable = space_.variable(slot.first);
  const int64_t sign = below(2) == 0 ? 1 : -1;
  const size_t kind = below(10);
  if (kind < 2 && !context_.dictionary.numbers.empty()) {
    return anyLiteral(context_.dictionary.numbers).value.cutTo(slot.format.scale).units +
           (below(2) == 0 ? 0 : sign);
  }
  if (kind < 4) return value + sign * static_cast<int64_t>(1 + below(3));
  if (kind < 6) return value + sign * (1 + std::abs(value) / 64 * static_cast<int64_t>(below(64)));
  if (kind == 6) return below(2) == 0 ? Integer(0) : sign > 0 ? variable.high : variable.low;
  if (kind == 7)
    return sign > 0 ? Integer(value) * (2 + below(20))
                    : value / static_cast<int64_t>(2 + below(20));
  // Any digits, at any magnitude.
  Integer any;
  for (size_t digits = 1 + below(std::max(variable.high.digitCount(), 1)); digits > 0; --digits)
    any = any * 10 + below(10);
  return variable.low < 0 && below(5) == 0 ? -any : any;
}

int64_t RandomMutator::otherDate(int64_t value) {
  if (below(3) == 0 && !context_.dictionary.numbers.empty()) {
    const int64_t literal = anyLiteral(context_.dictionary.numbers).value.units.toInt64();
    if (dayNumberOfDate(literal)) value = literal;
  }
  const int64_t day = dayNumberOfDate(value).value_or(lastDayNumber / 20);
  const auto days = static_cast<int64_t>(1 + below(below(2) == 0 ? 40 : 4000));
  return dateOfDayNumber(
      std::clamp<int64_t>(below(2) == 0 ? day + days : day - days, 1, lastDayNumber));
}

void RandomMutator::changeText(const Slot& slot, std::vector<int64_t>& bytes) {
  const Dictionary& dictionary = context_.dictionary;
  const storage::CodePage& codePage = context_.program.dialect().codePage;
  const std::string_view alphabet = space_.variable(slot.first).alphabet;
  const size_t kind = below(8);
  if (kind < 2 || bytes.size() == 1) {
    const bool isLiteral = bytes.size() == 1 && kind < 4 && !dictionary.texts.empty();
    bytes[below(bytes.size())] =
        static_cast<uint8_t>(isLiteral ? anyLiteral(dictionary.texts).value.front()
                                       : alphabet[below(std::min<size_t>(alphabet.size(), 42))]);
    return;
  }
  // One word or two, as a person would type them.
  const auto word = [&] {
    if (!dictionary.texts.empty() && below(3) > 0) return anyLiteral(dictionary.texts).value;
    storage::Bytes digits(
        below(3) == 0 ? bytes.size() : below(std::min<size_t>(bytes.size(), 10) + 1), '\0');
    for (char& digit : digits)
      digit = static_cast<char>(codePage.of(static_cast<char>('0' + below(10))));
    return digits;
  };
  const auto space = static_cast<char>(codePage.of(' '));
  storage::Bytes text;
  if (kind >= 6) {
    text.assign(bytes.begin(), bytes.end());
    text.resize(kind == 6 ? text.find_last_not_of(space) + 1 : below(text.size()));
  } else {
    text = word();
  }
  if (kind >= 5 && kind <= 6 && !dictionary.delimiters.empty())
    text += dictionary.delimiters[below(dictionary.delimiters.size())];
  if (kind >= 5 && (kind < 7 || below(2) == 0)) text += word();
  text.resize(bytes.size(), space);
  std::ranges::transform(text, bytes.begin(), [](char byte) { return static_cast<uint8_t>(byte); });
}

void RandomMutator::change(Input& input, SlotAt at) {
  const Slot& slot = *at.slot;
  const solver::Variable& variable = space_.variable(slot.first);
  space_.read(input, at, values_);
  int64_t& value = values_.front();
  if (slot.kind == SlotKind::Text) {
    changeText(slot, values_);
  } else if (slot.kind == SlotKind::Choice) {
    // A count of rows or a length moves a little, and a status or a layout can be any.
    const bool isCount = variable.high > 64;
    const Integer other =
        isCount ? value + (below(2) == 0 ? 1 : -1) : Integer(below(variable.high.toInt64() + 1));
    value = std::clamp(other, variable.low, variable.high).toInt64();
  } else {
    const Integer other =
        slot.kind == SlotKind::Number ? otherNumber(slot, value) : otherDate(value);
    value = std::clamp(other, variable.low, variable.high).toInt64();
  }
  space_.set(input, at, values_);
}

Input RandomMutator::mutated(Input input) {
  for (size_t changes = 1 + below(4) / 2 + below(8) / 7 * 3; changes > 0; --changes) {
    const size_t kind = below(space_.supplies().isEmpty ? 12 : 15);
    if (kind >= 12) {
      rearrange(input, anyDonor());
    } else if (kind < 3) {
      borrow(input, anyDonor(), 1);
    } else if (kind == 3) {
      below(2) == 0 ? borrow(input, anyDonor(), 2 + below(8)) : splice(input, anyDonor());
    } else if (kind == 4) {
      borrow(input, {}, 1 + below(2));
    } else if (kind == 5) {
      borrowRow(input);
    } else if (const std::optional<SlotAt> at = anySlot(input)) {
      change(input, *at);
    }
  }
  scout_.runner().charge(30 + input.settings().size() / 2);
  return input;
}

}  // namespace cobeq::search
