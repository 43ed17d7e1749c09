// The values that a person would write for an input about which nothing else is asked.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/solver/plain_values.hpp"
#include "values/meaning.hpp"
#include "values/moments.hpp"

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

/// A round value between the middle two thresholds, or a little under the only one.
std::optional<int64_t> typicalOfThresholds(std::set<Decimal> thresholds,
                                           const storage::Format& format) {
  thresholds.erase(thresholds.begin(), thresholds.upper_bound(Decimal()));
  // Such a count is no more than a check of its sanity.
  if (format.scale == 0 && !thresholds.empty() && *thresholds.rbegin() >= Decimal{999, 0} &&
      format.digits > thresholds.rbegin()->units.digitCount() + 1) {
    const Integer& top = thresholds.rbegin()->units;
    const Integer& power = Integer::powerOfTen((top + 1).digitCount() - 1);
    if (top == power || top + 1 == power) thresholds.erase(*thresholds.rbegin());
  }
  if (thresholds.empty()) return std::nullopt;
  const auto upper = std::next(thresholds.begin(), thresholds.size() / 2);
  const Integer high =
      std::min(upper->cutTo(format.scale).units, storage::pictureRange(format).high);
  const Integer low =
      upper == thresholds.begin() ? high / 8 : std::prev(upper)->cutTo(format.scale).units;
  const Integer top = std::min(high - 2, low * 8);
  if (low + 2 > top) return std::nullopt;
  return solver::roundest({low + 2, top}, (low + top) / 2).toInt64();
}

/// A count is a few, a rate is near one, and an amount is some hundreds; no two are alike.
int64_t plainUnits(const Slot& slot) {
  const storage::Format& format = slot.format;
  const uint32_t ordinal = slot.ordinal;
  const int whole = format.digits - format.scale;
  const int64_t few = 2 + ordinal % 7;
  Decimal value{few + int64_t{10} * (ordinal / 7 % 3), 0};
  if (format.scale > 0 && whole <= 0) value = {few * 5, 2 - whole};
  if (format.scale > 0 && whole > 0 && whole <= 2) value = {100 + 5 * few + ordinal / 7 % 5, 2};
  if (format.scale > 0 && whole > 2)
    value = {(few * 10 + ordinal / 7 % 10) * (whole > 4 ? 10 : 1), 0};
  if (slot.meaning->role == Role::Rate && whole > 2) value = {1000 + 125 * few, 2};
  if (format.scale <= 0 && whole == 1) value = {few, 0};
  const Integer units = format.scale < 0 ? Integer(few) : value.cutTo(format.scale).units;
  return std::min(units.toInt64(), largestUnits);
}

/// As long as the fields that it is copied to can hold, unless one takes only its last digits.
int64_t plainIdentifier(const Slot& slot) {
  const Meaning& meaning = *slot.meaning;
  int digits = std::min({slot.format.digits, Integer(meaning.most).digitCount() - 1, 16});
  if (meaning.hint.room >= 5) digits = std::min(digits, meaning.hint.room);
  const int64_t first = Integer::powerOfTen(std::max(digits - 1, 0)).toInt64();
  return first + first / 1000 * (100 + slot.ordinal * 37 % 800) + 1;
}

bool isReturnCode(const std::string& name) {
  return hasWord(name, {"RC", "RETURN-CODE", "RET-CODE", "RETCODE", "STATUS", "RESP"});
}

/// The first value that the 88-levels declare for a field of a record.
const program::Expr* declaredValue(const program::Program& program, const Slot& slot) {
  if (!slot.row || !slot.field->item) return nullptr;
  const std::vector<program::ConditionName>& names = program.items[slot.field->item].conditionNames;
  // A lone 88-level mostly names the exception.
  if (names.size() < 2 || names.front().values.empty()) return nullptr;
  return &program.exprs[names.front().values.front().low];
}

std::string plainMoment(const Slot& slot) {
  const std::string& pattern = slot.meaning->calendar;
  // The parts of one date are different inputs, and should differ from those of the next.
  int64_t date = plainDate(slot);
  if (pattern == "MM" || pattern == "DD")
    date = 20200000 + (3 + slot.ordinal % 8) * 100 + 13 + slot.ordinal % 15;
  if (pattern == "YYYY" && slot.meaning->days == 0) date = (2015 + slot.ordinal % 5) * 10000 + 101;
  return momentText(pattern, date, 30600 + slot.ordinal % 50 * 613 + slot.row.value_or(0) * 7);
}

/// One that none of the program's tests names, so that the plain input is no special case.
storage::Bytes neutralCode(const storage::CodePage& codePage, const Slot& slot) {
  const Meaning& meaning = *slot.meaning;
  const auto isNamed = [&](const std::vector<int64_t>& code) {
    return std::ranges::count(meaning.codes, code) > 0;
  };
  std::vector<int64_t> code = meaning.codes.front();
  if (!meaning.hint.isLookedUp) {
    std::vector<int64_t> other(code.size(), codePage.of(' '));
    bool isOpposite = false;
    for (const char* pair : {"YN", "NY", "10", "01"}) {
      if (code.size() != 1 || !isNamed({codePage.of(pair[0])}) || isNamed({codePage.of(pair[1])}))
        continue;
      if (!std::exchange(isOpposite, true)) other = {codePage.of(pair[1])};
    }
    // Where a blank is a case of its own, the first code is the usual one.
    if (isOpposite || !meaning.hint.takesBlank) code = std::move(other);
  }
  return {code.begin(), code.end()};
}

/// Digits, or a letter and digits. The last three characters count the rows, and the middle one of
/// them keeps many fields apart.
std::string plainCode(const Usage& usage, const Slot& slot, uint32_t size) {
  const bool isNumbered = slot.meaning->role == Role::Identifier;
  const Span first{slot.home.region, slot.home.offset, 1};
  const uint32_t row = slot.row.value_or(0);
  std::string text(size, ' ');
  for (uint32_t at = 0; at < size; ++at) {
    const bool isDigit = isNumbered || at > 0 || usage.holdsDigits(first);
    uint32_t symbol = slot.ordinal + at * (at + 1) / 2;
    if (at + 1 == size && size > 1 && slot.row) symbol = row;
    if (at + 2 == size) symbol = slot.ordinal / 9 + (size == 2 ? slot.ordinal : at) + row / 9;
    if (at + 3 == size) symbol += row / 81;
    text[at] = static_cast<char>(isDigit ? '1' + symbol % 9 : 'A' + symbol % 26);
  }
  return text;
}

std::string plainWords(const Slot& slot) {
  const std::span<const std::string_view> words = slot.meaning->words;
  const uint32_t row = slot.row.value_or(0);
  std::string text(words[(slot.ordinal + row) % words.size()]);
  if (row < words.size() || slot.span.size < 9) return text;
  const std::string number = fmt::format(" {}", row);
  return text.substr(0, slot.span.size - number.size()) + number;
}

std::string plainString(const program::Program& program, const Usage& usage, const Slot& slot) {
  constexpr uint32_t longest = 40;
  const Meaning& meaning = *slot.meaning;
  const uint32_t size = std::min(slot.span.size, longest);
  const uint32_t turn = slot.ordinal + slot.row.value_or(0);
  if (meaning.role == Role::Moment) return plainMoment(slot);
  if (meaning.role == Role::Flag) return turn % 2 == 0 ? "N" : "Y";
  if (meaning.role == Role::Words) return plainWords(slot);
  const auto overlaps = [&](const Span& other) { return other.overlaps(slot.home); };
  if (meaning.role != Role::Identifier && std::ranges::any_of(usage.amounts, overlaps)) {
    const std::string amount =
        fmt::format("{}25{}50", 1 + turn % 9, program.mainUnit().decimalComma ? ',' : '.');
    return size < amount.size() ? amount.substr(0, 3) : amount;
  }
  const bool isCode = size < 20 || meaning.role == Role::Identifier ||
                      usage.holdsDigits(slot.home) || hasWord(slot.name, {"CD", "CODE"});
  return isCode ? plainCode(usage, slot, size) : plainWords(slot);
}

/// Where another view of its bytes is read as a number.
void putDigits(const storage::CodePage& codePage, const Usage& usage, const Slot& slot,
               storage::Bytes& bytes) {
  const Span& home = slot.home;
  for (auto number =
           usage.numbers.lower_bound({home.region, home.offset - std::min(home.offset, 31U), 0});
       number != usage.numbers.end() && *number < Span{home.region, home.offset + home.size, 0};
       ++number) {
    for (uint32_t at = std::max(number->offset, home.offset);
         at < std::min<size_t>(number->offset + number->size, home.offset + bytes.size()); ++at) {
      char& byte = bytes[at - home.offset];
      const bool isLeading = 2 * (at - number->offset) + 1 < number->size;
      if (static_cast<unsigned>(static_cast<uint8_t>(byte) - codePage.of('0')) > 9)
        byte = static_cast<char>(codePage.of('0') + (isLeading ? 0 : 1 + at % 9));
    }
  }
}

}  // namespace

int64_t plainNumber(const program::Program& program, const Usage& usage, const Slot& slot) {
  const Meaning& meaning = *slot.meaning;
  const int64_t largest =
      std::min<Integer>(storage::pictureRange(slot.format).high, meaning.most).toInt64();
  if (const auto rows = usage.rows.find(slot.home); rows != usage.rows.end())
    return std::min<int64_t>({2, rows->second, largest});
  if (slot.row && isReturnCode(slot.name)) return 0;
  const program::Expr* declared = declaredValue(program, slot);
  if (declared != nullptr && declared->kind == program::ExprKind::Number)
    return std::min(declared->number.cutTo(slot.format.scale).units.toInt64(), largest);
  if (meaning.role == Role::Moment) return std::stoll(plainMoment(slot));
  if (meaning.hint.isLookedUp && !meaning.codes.empty())
    return meaning.codes[(1 + slot.row.value_or(0)) % meaning.codes.size()].front();
  std::optional<int64_t> typical;
  if (slot.format.scale == 0 && slot.format.digits >= 2 && hasWord(slot.name, {"AGE"}))
    typical = 40 + slot.ordinal % 9;
  if (meaning.role == Role::Identifier) typical = plainIdentifier(slot);
  if (!typical) typical = typicalOfThresholds(meaning.hint.thresholds, slot.format);
  int64_t value = std::min(typical.value_or(plainUnits(slot)), largest);
  if (!slot.row) return value;
  // What an account holds or may draw is enough for several of its transactions.
  if (slot.format.scale > 0 && value < largest / 50 &&
      hasWord(slot.name, {"BAL", "BALANCE", "LIMIT"}))
    value *= 20;
  const int64_t step = slot.format.scale > 0 ? std::max<int64_t>(1, value / 200 * 10) : 1;
  return std::min(value + step * *slot.row, largest);
}

int64_t plainDate(const Slot& slot) {
  constexpr int64_t day = 20200615;
  constexpr uint32_t apart = 13;
  if (slot.kind == SlotKind::Clock) return daysAfter(day, apart);
  const Meaning& meaning = *slot.meaning;
  const int64_t row = slot.row.value_or(0);
  if (meaning.isOfBirth())
    return daysAfter(day, meaning.days + int64_t{97} * (slot.ordinal % 40) + 400 * (row % 9));
  // What a file holds has happened shortly before the clock's day.
  if (!slot.row) return daysAfter(day, meaning.days + slot.ordinal % apart);
  const bool ascends = meaning.breaksControl || meaning.hint.isKey;
  return daysAfter(day, meaning.days - 3 - slot.ordinal % 9 + (ascends ? row : -row));
}

storage::Bytes plainText(const program::Program& program, const Usage& usage, const Slot& slot) {
  const storage::CodePage& codePage = program.dialect().codePage;
  const program::Expr* declared = declaredValue(program, slot);
  storage::Bytes bytes;
  if (declared != nullptr && declared->kind == program::ExprKind::Text) {
    bytes = declared->bytes;
  } else if (slot.meaning->role == Role::Code) {
    bytes = neutralCode(codePage, slot);
  } else if (slot.name.find("FILLER") == std::string::npos || !slot.row) {
    bytes = codePage.encode(plainString(program, usage, slot)).value_or("");
    bytes.resize(std::min<size_t>(bytes.size(), slot.meaning->most));
  }
  bytes.resize(slot.span.size, static_cast<char>(codePage.of(' ')));
  // A record has a layout for each of its views.
  if (!slot.row && slot.meaning->role != Role::Moment && slot.meaning->role != Role::Code)
    putDigits(codePage, usage, slot, bytes);
  return bytes;
}

}  // namespace cobeq::search
