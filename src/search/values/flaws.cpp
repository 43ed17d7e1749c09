#include "values/flaws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mapped.hpp"
#include "input/sites.hpp"
#include "values/meaning.hpp"
#include "values/moments.hpp"

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

Flaw flawOfYear(int64_t date) {
  return date >= 19000101 && date <= 22001231 ? Flaw::None : Flaw::Unlikely;
}

/// The program names it, as 99999999 for a date that has not come.
bool isSentinel(const Meaning& meaning, int64_t value) {
  return meaning.calendar.size() > 4 &&
         std::ranges::count(meaning.hint.numbers, Decimal{value, 0}) > 0;
}

Flaw flawOfMoment(const Meaning& meaning, std::string_view text) {
  std::optional<int64_t> date = dateOfMoment(meaning.calendar, text);
  // A name does not say in which order a date has its parts.
  for (const char* other : {"YYYY-MM-DD", "MM/DD/YYYY", "DD/MM/YYYY", "MMDDYY", "DDMMYY"}) {
    const bool isGuessed = meaning.calendar.size() == 10 || !meaning.isStrict;
    if (!date && isGuessed && meaning.calendar.size() == std::string_view(other).size())
      date = dateOfMoment(other, text);
  }
  if (date) return flawOfYear(*date);
  const bool isAbsent = meaning.calendar.size() > 4 && meaning.hint.takesBlank &&
                        text.find_first_not_of(" 0") == text.npos;
  return isAbsent ? Flaw::None : meaning.isStrict ? Flaw::NoMoment : Flaw::Unlikely;
}

Flaw flawOfText(const storage::CodePage& codePage, const Meaning& meaning,
                std::span<const int64_t> values) {
  const auto isBlank = [&](int64_t byte) {
    return byte == codePage.of(' ') || (meaning.isOnScreen && byte == 0);
  };
  size_t size = values.size();
  while (size > 0 && isBlank(values[size - 1])) --size;
  if (size == 0 && (meaning.isOnScreen || meaning.role != Role::Moment)) return Flaw::None;
  if (std::ranges::any_of(values.first(size), [&](int64_t byte) {
        return isControl(codePage, static_cast<char>(byte));
      }))
    return Flaw::NoText;
  if (std::cmp_greater(size, meaning.most)) return Flaw::PastColumn;
  const bool isNamed = std::ranges::any_of(
      meaning.codes, [&](const auto& code) { return std::ranges::equal(code, values); });
  if (meaning.role == Role::Moment) {
    if (isNamed && meaning.calendar.size() > 4) return Flaw::None;
    const storage::Bytes bytes(values.begin(), values.end());
    return flawOfMoment(meaning, codePage.decode(bytes));
  }
  const bool isAnswer =
      values.size() == 1 && std::ranges::any_of(std::string_view("YN01"), [&](char one) {
        return codePage.of(one) == values.front();
      });
  const bool isOfFew = meaning.role == Role::Code || meaning.role == Role::Flag;
  return isOfFew && !isNamed && !isAnswer && !meaning.hint.isLookedUp ? Flaw::Unlikely : Flaw::None;
}

program::ItemId parentOf(const Space& space, const Slot& slot) {
  return space.usage().program->items[slot.field->item].parent;
}

/// Reads the values of fixtures, which are bytes.
class FlawFinder {
 public:
  FlawFinder(const analysis::Decision& decision, const Space& space)
      : decision_(decision), dialect_(decision.program->dialect()), space_(space) {}

  void readCall(const Fixed& call) {
    visitInterface(space_, contiguous(call.start), visitor());
    visitReplies(decision_, space_, *call.staged, visitor());
  }

  void readFiles(const analysis::Staged& staged) {
    visitRecords(space_, staged, visitor());
    for (const program::FileId id : staged.files.ids()) {
      const Parcel* parcel = parcelOf(space_, id);
      if (parcel == nullptr) continue;
      KeyOrder order;
      for (const analysis::Buffer& record : staged.files[id])
        order.add(space_, *parcel, record.layout.value_or(0), record.bytes, flaws);
    }
  }

  void readRow(analysis::TableId table, const analysis::Row& row) {
    visitRow(space_, table, 0, row, visitor());
  }

  Flaws flaws;

 private:
  SiteVisitor visitor() {
    return [this](const Site& site, storage::ByteView holder) {
      if (site.slot->kind != SlotKind::Clock) read(*site.slot, holder, site.offset);
    };
  }

  void read(const Slot& slot, storage::ByteView holder, uint32_t offset) {
    const storage::ByteView bytes = holder.substr(offset, slot.span.size);
    if (slot.meaning->isOnScreen && bytes.find_first_not_of('\0') == bytes.npos) return;
    if (slot.kind == SlotKind::Text || !slot.format.isNumeric()) {
      const auto values =
          mapped(bytes, [](char one) -> int64_t { return static_cast<uint8_t>(one); });
      return flaws.add(slot, flawOfText(dialect_.codePage, *slot.meaning, values));
    }
    const storage::DecodedNumber number = storage::decodeNumber(slot.format, dialect_, bytes);
    std::array<int64_t, 2> values{
        std::clamp<Integer>(number.units, -largestUnits, largestUnits).toInt64(),
        number.valid ? 1
        : bytes.find_first_not_of(static_cast<char>(dialect_.codePage.of(' '))) == bytes.npos
            ? 0
            : withLetter};
    if (!slot.pattern.empty()) {
      const std::string digits = fmt::format("{:0{}}", values[0], slot.pattern.size());
      const bool isNamed = values[0] == 0 || isSentinel(*slot.meaning, values[0]);
      values[0] = dateOfMoment(slot.pattern, digits).value_or(isNamed ? values[0] : 1);
    }
    Flaw flaw = flawOf(dialect_.codePage, slot, values);
    if (flaw == Flaw::None && isLateDay(slot, values[0])) {
      flaw = flawOfDay(space_, slot, values[0], [&](const Slot& part) -> int64_t {
        const int64_t at = int64_t{offset} + part.span.offset - slot.span.offset;
        if (at < 0 || std::cmp_greater(at + part.span.size, holder.size())) return 1;
        const storage::ByteView its = holder.substr(at, part.span.size);
        return storage::decodeNumber(part.format, dialect_, its).units.toInt64();
      });
    }
    flaws.add(slot, flaw);
  }

  const analysis::Decision& decision_;
  const storage::Dialect& dialect_;
  const Space& space_;
};

}  // namespace

void Flaws::add(const Slot& its, Flaw flaw) {
  isUnlikely = isUnlikely || flaw != Flaw::None;
  if (flaw <= Flaw::Unlikely || invalid++ > 0) return;
  slot = &its;
  first = flaw;
}

Message Flaws::message() const {
  constexpr std::array kinds{Says::NoNumber, Says::NoMoment, Says::NoText, Says::PastColumn,
                             Says::OutOfOrder};
  return {kinds.at(static_cast<size_t>(first) - static_cast<size_t>(Flaw::NoNumber)), {slot->name}};
}

Flaw flawOf(const storage::CodePage& codePage, const Slot& slot, std::span<const int64_t> values) {
  if (slot.kind == SlotKind::Choice) return Flaw::None;
  if (slot.kind == SlotKind::Clock) return flawOfYear(values[0]);
  const Meaning& meaning = *slot.meaning;
  // The system fills these, and some are binary.
  if (slot.name.starts_with("EIB")) return Flaw::None;
  if (slot.kind == SlotKind::Text) return flawOfText(codePage, meaning, values);
  const int64_t value = values[0];
  if (values[1] != 1) {
    const bool isAbsent = values[1] == 0 && slot.isText && meaning.hint.takesBlank;
    return isAbsent || meaning.isOnScreen ? Flaw::Unlikely : Flaw::NoNumber;
  }
  if (slot.kind == SlotKind::Date) {
    if ((value == 0 && meaning.hint.takesBlank) || isSentinel(meaning, value)) return Flaw::None;
    if (dayNumberOfDate(value)) return flawOfYear(value);
    return meaning.isStrict ? Flaw::NoMoment : Flaw::Unlikely;
  }
  if (std::abs(value) > meaning.most) return Flaw::PastColumn;
  if (meaning.role == Role::Moment && !isSentinel(meaning, value)) {
    const Flaw flaw = flawOfMoment(meaning, fmt::format("{:0{}}", value, meaning.calendar.size()));
    if (flaw != Flaw::None) return flaw;
  }
  const bool isNamed =
      (value == 0 && meaning.hint.takesBlank) ||
      std::ranges::count(meaning.codes, value, [](const auto& code) { return code.front(); }) > 0;
  const bool isPennies = meaning.role >= Role::Rate && value > 0 &&
                         value < meaning.high / (meaning.role == Role::Amount ? 20'000 : 500);
  return isNamed || (!isPennies && value >= meaning.low && value <= meaning.high) ? Flaw::None
                                                                                  : Flaw::Unlikely;
}

bool isLateDay(const Slot& slot, int64_t value) {
  return slot.kind == SlotKind::Number && value > 28 && slot.meaning->isStrict &&
         slot.meaning->calendar == "DD";
}

Flaw flawOfDay(const Space& space, const Slot& day, int64_t value,
               const std::function<int64_t(const Slot&)>& valueOf) {
  int64_t month = 1;
  int64_t year = 2020;
  const size_t own = space.variable(day.first).group;
  for (size_t at = own - std::min<size_t>(own, 2); at <= own + 2 && at < space.slots().size();
       ++at) {
    const Slot& other = space.slots()[at];
    if (other.kind != SlotKind::Number || !other.field->item ||
        parentOf(space, other) != parentOf(space, day))
      continue;
    if (other.meaning->calendar == "MM") month = valueOf(other);
    if (other.meaning->calendar == "YY") year = 2000 + valueOf(other);
    if (other.meaning->calendar == "YYYY") year = valueOf(other);
  }
  return dayNumberOfDate(year * 10000 + month * 100 + value) ? Flaw::None : Flaw::NoMoment;
}

Input withoutUnlikelyValues(const Space& space, Input input) {
  std::vector<int64_t> values;
  for (const SlotAt at : space.differences(input)) {
    space.read(input, at, values);
    if (flawOf(space.usage().program->dialect().codePage, *at.slot, values) == Flaw::Unlikely)
      input.replace(at.key(), at.slot->count);
  }
  return input;
}

Flaws flawsOf(const analysis::Decision& decision, const Space& space, const Fixed& fixed) {
  FlawFinder finder(decision, space);
  for (const Fixed& call : fixed.earlier) finder.readCall(call);
  finder.readCall(fixed);
  finder.readFiles(*fixed.staged);
  return finder.flaws;
}

Flaws flawsOf(const analysis::Decision& decision, const Space& space, analysis::TableId table,
              const analysis::Row& row) {
  FlawFinder finder(decision, space);
  finder.readRow(table, row);
  return finder.flaws;
}

void KeyOrder::add(const Space& space, const Parcel& parcel, uint32_t layout,
                   storage::ByteView record, Flaws& flaws) {
  if (layout >= parcel.views.size()) return;
  const Slot* first = nullptr;
  storage::Bytes key;
  for (const uint32_t index : parcel.views[layout].slots) {
    const Slot& slot = space.slots()[index];
    if (!slot.meaning->breaksControl || slot.span.offset >= record.size()) continue;
    if (first == nullptr) first = &slot;
    key += record.substr(slot.span.offset, slot.span.size);
  }
  if (first == nullptr) return;
  if (first == first_ && key < key_) flaws.add(*first, Flaw::OutOfOrder);
  first_ = first;
  key_ = std::move(key);
}

}  // namespace cobeq::search
