#include "strategy/random_mutation.hpp"

#include "values/moments.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"

namespace cobeq::search {

const Input& RandomMutator::anyDonor() {
  if (donors_.empty() || below(2) == 0) return anySample();
  return scout_.pool().samples[donors_[below(donors_.size())]].input;
}

/// Most are from the tests around the site.
template <class Entry>
const Entry& RandomMutator::anyLiteral(const std::vector<Entry>& entries) {
  const size_t reach = below(2) == 0 ? 2 : 12;
  if (below(3) == 0) return entries[below(entries.size())];
  const size_t near = std::ranges::lower_bound(entries, site_, {}, &Entry::at) - entries.begin();
  const size_t first = near - std::min(near, reach);
  return entries[std::min(first + below(reach + reach / 2), entries.size() - 1)];
}

void RandomMutator::focusOnSite() {
  const Runner& runner = scout_.runner();
  const uint32_t step = runner.coverage().firstStepAt(site_);
  if (step == Coverage::never) return;
  const std::vector<Span> sources = context_.dataFlow.sourcesOf(runner.path(), step);
  focus_.clear();
  std::ranges::copy_if(scout_.slots(), std::back_inserter(focus_), [&](SlotAt at) {
    return std::ranges::any_of(sources,
                               [&](const Span& span) { return span.overlaps(at.slot->home); });
  });
  scout_.runner().charge(step / 4 + scout_.slots().size());
}

std::optional<SlotAt> RandomMutator::anySlot(const Input& input) {
  if (!focus_.empty() && below(2) == 0) return focus_[below(focus_.size())];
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

/// Two neighbouring rows of a table change places, so that a later one does what the first did.
void RandomMutator::swapRows(Input& input, std::optional<SlotAt> chosen) {
  if (!chosen || chosen->slot->field == nullptr || chosen->slot->field->rows.size() != 1) return;
  const auto row = chosen->slot->field->rows.front();
  const program::ItemId table = context_.program.items[chosen->slot->field->item].parent;
  std::map<program::ItemId, SlotAt> firsts;
  std::vector<int64_t> others;
  for (const SlotAt at : scout_.slots()) {
    const analysis::Field* field = at.slot->field;
    if (field == nullptr || field->rows.size() != 1 || at.row != chosen->row ||
        at.slot->stream != chosen->slot->stream ||
        context_.program.items[field->item].parent != table)
      continue;
    if (field->rows.front() == row) firsts.emplace(field->item, at);
    const auto first = firsts.find(field->item);
    if (field->rows.front() != row + 1 || first == firsts.end() ||
        first->second.slot->kind != at.slot->kind || first->second.slot->count != at.slot->count)
      continue;
    space_.read(input, first->second, values_);
    space_.read(input, at, others);
    space_.set(input, at, values_);
    space_.set(input, first->second, others);
  }
}

std::optional<Input> RandomMutator::inSecondRow(Input input) {
  const auto first = std::ranges::find_if(focus_, [](SlotAt at) {
    return at.slot->field != nullptr && at.slot->field->rows == std::vector<uint32_t>{1};
  });
  if (first == focus_.end()) return std::nullopt;
  swapRows(input, *first);
  return input;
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
  if (kind == 9 && !slot.meaning->codes.empty())
    return slot.meaning->codes[below(slot.meaning->codes.size())].front();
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

/// Puts a date of the calendar in place of digits that are laid out like one, if there are such.
bool RandomMutator::mendDate(std::vector<int64_t>& bytes) {
  constexpr std::array<std::string_view, 4> layouts{"0123-45-67", "45-67-0123", "01234567",
                                                    "45670123"};
  const int64_t zero = context_.program.dialect().codePage.of('0');
  const auto fits = [&](char place, int64_t byte) {
    return (place != '-') == (byte >= zero && byte <= zero + 9);
  };
  for (size_t at = 0, first = below(layouts.size()); at < layouts.size(); ++at) {
    const std::string_view layout = layouts[(first + at) % layouts.size()];
    if (bytes.size() < layout.size() ||
        !std::equal(layout.begin(), layout.end(), bytes.begin(), fits))
      continue;
    const std::string date = std::to_string(below(8) == 0 ? 15000101 : otherDate(20200615));
    for (size_t place = 0; place < layout.size(); ++place) {
      if (layout[place] != '-') bytes[place] = zero + (date[layout[place] - '0'] - '0');
    }
    return true;
  }
  return false;
}

/// One of the program's literals, or digits, or nothing.
storage::Bytes RandomMutator::anyWord(size_t room) {
  const Dictionary& dictionary = context_.dictionary;
  const size_t kind = below(16);
  if (kind < 7 && !dictionary.texts.empty()) return anyLiteral(dictionary.texts).value;
  std::string digits(kind == 7 ? 0 : kind < 10 ? room : 1 + below(kind < 12 ? 10 : 3), '0');
  for (char& digit : digits) digit = static_cast<char>('0' + below(10));
  if (kind >= 14 && !dictionary.numbers.empty())
    digits = anyLiteral(dictionary.numbers).value.units.abs().toString();
  return context_.program.dialect().codePage.encode(digits).value_or("");
}

void RandomMutator::changeText(const Slot& slot, std::vector<int64_t>& bytes) {
  const Dictionary& dictionary = context_.dictionary;
  const storage::CodePage& codePage = context_.program.dialect().codePage;
  const std::string_view alphabet = space_.variable(slot.first).alphabet;
  const Meaning& meaning = *slot.meaning;
  if (meaning.role == Role::Moment && below(4) > 0) {
    const storage::Bytes old(bytes.begin(), bytes.end());
    const int64_t date = dateOfMoment(meaning.calendar, codePage.decode(old)).value_or(20200615);
    const std::string text = momentText(meaning.calendar, otherDate(date), below(86400));
    if (text.size() != bytes.size()) return;
    std::ranges::transform(text, bytes.begin(), [&](char one) { return codePage.of(one); });
    return;
  }
  if (!meaning.codes.empty() && meaning.codes.front().size() == bytes.size() && below(2) == 0) {
    bytes = meaning.codes[below(meaning.codes.size())];
    return;
  }
  if (below(2) == 0 && mendDate(bytes)) return;
  const size_t kind = below(dictionary.delimiters.empty() ? 8 : 10);
  if (kind < 2 || bytes.size() == 1) {
    const bool isLiteral = below(2) == 0 && !dictionary.texts.empty();
    const auto byte =
        static_cast<uint8_t>(isLiteral ? anyLiteral(dictionary.texts).value.front()
                                       : alphabet[below(std::min<size_t>(alphabet.size(), 42))]);
    // What a program looks for matters most near the start, and once it is there twice.
    for (size_t times = 1 + below(2); times > 0; --times)
      bytes[below(below(2) == 0 ? bytes.size() : std::min<size_t>(bytes.size(), 8))] = byte;
    return;
  }
  // One word or two, as a person would type them.
  const auto space = static_cast<char>(codePage.of(' '));
  storage::Bytes text;
  if (kind == 6 || kind == 7) {
    text.assign(bytes.begin(), bytes.end());
    text.resize(kind == 6 ? text.find_last_not_of(space) + 1 : below(text.size()));
  } else {
    text = anyWord(bytes.size());
  }
  if (kind >= 5 && kind != 7 && !dictionary.delimiters.empty())
    text += dictionary.delimiters[below(dictionary.delimiters.size())];
  if (kind >= 5 && (kind != 7 || below(2) == 0)) text += anyWord(bytes.size());
  text.resize(bytes.size(), space);
  std::ranges::transform(text, bytes.begin(), [](char byte) { return static_cast<uint8_t>(byte); });
}

/// A table of single characters is changed as the one text that it is. Returns whether it is one.
bool RandomMutator::changeCharacters(Input& input, SlotAt at) {
  const auto isAlike = [&](const Slot& other) {
    return other.kind == SlotKind::Text && other.count == 1 && !other.field->rows.empty() &&
           other.field->item == at.slot->field->item && other.stream == at.slot->stream;
  };
  if (!isAlike(*at.slot)) return false;
  const std::vector<Slot>& slots = space_.slots();
  const Slot* first = at.slot;
  const Slot* last = at.slot;
  while (first != &slots.front() && isAlike(first[-1]) &&
         first[-1].span.offset + 1 == first->span.offset)
    --first;
  while (last != &slots.back() && isAlike(last[1]) && last[1].span.offset == last->span.offset + 1)
    ++last;
  values_.clear();
  for (const Slot* slot = first; slot <= last; ++slot)
    values_.push_back(space_.valueOf(input, {at.row, slot->first}));
  changeText(*first, values_);
  for (const Slot* slot = first; slot <= last; ++slot)
    space_.set(input, {at.row, slot->first}, values_[slot - first]);
  return true;
}

void RandomMutator::change(Input& input, SlotAt at) {
  if (below(4) > 0 && changeCharacters(input, at)) return;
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
      below(2) == 0 ? borrowRow(input) : swapRows(input, anySlot(input));
    } else if (const std::optional<SlotAt> at = anySlot(input)) {
      change(input, *at);
    }
  }
  scout_.runner().charge(30 + input.settings().size() / 2);
  return input;
}

}  // namespace cobeq::search
