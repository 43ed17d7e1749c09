#include "values/meaning.hpp"

#include <algorithm>
#include <array>

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

using Words = std::array<std::string_view, 8>;
constexpr Words surnames{"ALDER", "BIRCH", "CEDAR", "ELM", "HAZEL", "LINDEN", "MAPLE", "ROWAN"};
constexpr Words forenames{"ALEX", "CASEY", "DANA", "JAMIE", "LEE", "MORGAN", "ROBIN", "SAM"};
constexpr Words firms{"ACORN SUPPLY CO", "BAYSIDE MARKET",  "CORNER HARDWARE", "DEPOT FUELS",
                      "EASTGATE BOOKS",  "FAIRWAY GROCERS", "GRANITE WORKS",   "HARBOR CAFE"};
constexpr Words streets{"12 MAIN STREET", "240 OAK AVENUE", "37 MILL ROAD", "410 PARK LANE",
                        "5 RIVER DRIVE",  "68 HIGH STREET", "700 LAKE WAY", "89 STATION ROAD"};
constexpr Words cities{"ALBANY", "BOSTON", "COLUMBUS", "DENVER",
                       "EUGENE", "FRESNO", "GARY",     "HOUSTON"};
constexpr Words states{"CA", "CO", "IN", "MA", "NY", "OH", "OR", "TX"};
constexpr Words zips{"12207", "43215", "46402", "60614", "77002", "80202", "93721", "97401"};
constexpr std::array<std::string_view, 1> dateFormats{"YYYY-MM-DD"};
constexpr std::array<std::string_view, 2> countries{"USA", "CAN"};
constexpr std::array<std::string_view, 2> currencies{"USD", "EUR"};
constexpr std::array<std::string_view, 4> phones{"2025550112", "3035550147", "4155550163",
                                                 "6145550188"};
constexpr std::array<std::string_view, 3> mails{"BILLING@EXAMPLE.COM", "OFFICE@EXAMPLE.ORG",
                                                "SALES@EXAMPLE.NET"};
/// Long, so that they fill most fields and show one that is cut short.
constexpr Words remarks{
    "ANNUAL REVIEW COMPLETED BY BRANCH OFFICE",  "BALANCE CARRIED OVER FROM PRIOR STATEMENT",
    "CUSTOMER REQUEST RECEIVED BY TELEPHONE",    "DELIVERY CONFIRMED AT THE MAIN ENTRANCE",
    "MONTHLY SERVICE UNDER STANDARD CONTRACT",   "PAYMENT RECEIVED WITH WRITTEN INSTRUCTION",
    "RENEWAL AGREED ON THE EXISTING CONDITIONS", "STANDARD ORDER PLACED AT THE FRONT COUNTER"};

bool hasPart(const std::string& name, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(
      parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

bool endsWithWord(const std::string& name, std::initializer_list<const char*> words) {
  std::string last = name.substr(0, name.find_last_not_of("0123456789-") + 1);
  return hasWord(last.substr(last.rfind('-') + 1), words);
}

bool isOfDateFormat(const std::string& name) {
  return hasWord(name, {"DATE"}) && hasWord(name, {"FORMAT", "FMT", "MASK", "PICTURE"});
}

std::span<const std::string_view> wordsOfName(const std::string& name, uint32_t size) {
  if (size >= 10 && isOfDateFormat(name)) return dateFormats;
  if (size == 2 && hasPart(name, {"STATE", "STTE"})) return states;
  if (size == 3 && hasPart(name, {"CURR", "CCY"})) return currencies;
  if (size >= 3 && hasPart(name, {"COUNTRY", "CTRY"})) return countries;
  if (size >= 5 && hasPart(name, {"ZIP", "POSTCODE", "POSTAL"})) return zips;
  if (size >= 10 && hasPart(name, {"PHONE", "MOBILE", "FAX"})) return phones;
  if (size >= 19 && hasPart(name, {"MAIL"}) && !hasPart(name, {"MAILING"})) return mails;
  if (size < 9 || endsWithWord(name, {"ID", "NO", "NUM", "NUMBER", "NBR", "KEY", "CD", "CODE"}))
    return {};
  if (hasPart(name, {"CITY", "TOWN"})) return cities;
  if (hasPart(name, {"ADDR", "STREET", "ADL"})) return streets;
  if (hasPart(name, {"DESC", "COMMENT", "REMARK", "REASON", "TEXT", "MSG", "MESSAGE", "MEMO"}))
    return remarks;
  if (!hasPart(name, {"NAM", "CUSTOMER"})) return {};
  if (hasPart(name, {"FIRST", "FNAM", "MIDDLE", "MNAM", "FORE", "GIVEN"})) return forenames;
  return hasPart(name, {"MERCH", "COMPANY", "VENDOR", "FIRM", "BANK"}) ? firms : surnames;
}

/// It lies beside a month or a day.
bool isInDate(const program::Program& program, const program::Item& item, const std::string& part) {
  if (!item.parent || (part != "MM" && part != "DD")) return false;
  return std::ranges::any_of(program.items[item.parent].children, [&](program::ItemId id) {
    const program::Item& other = program.items[id];
    return partOfDate(other.name, 2) == (part == "MM" ? "DD" : "MM") &&
           (other.offset + other.size == item.offset || item.offset + item.size == other.offset);
  });
}

/// Sets the pattern, if the column or the name has one.
void findCalendar(const program::Program& program, const Slot& slot, const std::string& name,
                  const program::Item* item, Meaning& meaning) {
  const bool isText = slot.kind == SlotKind::Text;
  const uint32_t size = isText ? slot.span.size : slot.format.digits;
  const std::string& column = meaning.hint.column.name;
  const std::string& layout = meaning.hint.dateLayout;
  const bool isDate = hasWord(name, {"DATE", "DT", "DOB"}) || name.ends_with("DATE");
  const bool isTime = column == "TIME" || endsWithWord(name, {"TIME", "HHMMSS"});
  const auto take = [&](std::string pattern, bool isStrict) {
    meaning.calendar = std::move(pattern);
    meaning.isStrict = isStrict && !meaning.isOnScreen;
  };
  if (slot.kind != SlotKind::Number && !isText)
    return take(slot.pattern.empty() ? "YYYYMMDD" : slot.pattern, true);
  if (slot.format.scale != 0 || isOfDateFormat(name)) return;
  if (isText && size == 26 && (column == "TIMESTAMP" || !hasPart(name, {"NAM", "DESC", "ADDR"}))) {
    const bool isNamed = hasWord(name, {"TS"}) || hasPart(name, {"STAMP", "TIME", "CHANGED"});
    if (isNamed || column == "TIMESTAMP") return take("YYYY-MM-DD-hh.mm.ss.ffffff", true);
  }
  if (isText && size == 10 && (isDate || column == "DATE"))
    return take(layout.size() == size ? layout : "YYYY-MM-DD", true);
  if (isText && size == 8 && isTime) return take("hh.mm.ss", column == "TIME");
  for (const char* pattern : {"MMDDYYYY", "MMDDCCYY", "DDMMYYYY", "YYMMDD", "MMDDYY", "DDMMYY",
                              "YYYYDDD", "CCYYDDD", "YYDDD"}) {
    std::string own = pattern;
    if (own.size() != size || !hasPart(name, {pattern})) continue;
    std::ranges::replace(own, 'C', 'Y');
    return take(std::move(own), true);
  }
  if (size == 6 && layout.size() == size) return take(layout, true);
  if (size == 6 && (isDate || isTime)) return take(isTime ? "hhmmss" : "YYMMDD", false);
  std::string part = partOfDate(name, size, isText);
  const bool isStrict = !isText && item != nullptr && isInDate(program, *item, part);
  take(std::move(part), isStrict);
}

int64_t daysOfName(const std::string& name) {
  if (hasPart(name, {"DOB", "BIRTH"})) return -14712;
  if (hasPart(name, {"EXPIR", "MATUR", "REISSUE"}) || hasWord(name, {"EXP", "TERM", "TERMINATION"}))
    return 740;
  if (hasPart(name, {"OPEN", "ISSUE", "HIRE", "JOIN", "CREAT", "SINCE"})) return -430;
  if (hasWord(name, {"PROC", "PROCESSED", "POSTED"})) return 12;
  if (hasWord(name, {"DUE", "END", "THRU", "NEXT"})) return 30;
  return hasWord(name, {"ADM", "ADMIT", "ADMISSION", "START", "BEGIN", "LAST", "PREV"}) ? -25 : 0;
}

Hint hintOf(const Usage& usage, const Slot& slot, const program::Item* item) {
  auto found = usage.hints.find(slot.home);
  if (found == usage.hints.end() && item != nullptr && item->size == slot.home.size)
    found = usage.hints.find({item->region, item->offset, item->size});
  Hint hint = found != usage.hints.end() ? found->second : Hint();
  // A key can be a group.
  for (; item != nullptr; item = item->parent ? &usage.program->items[item->parent] : nullptr) {
    found = usage.hints.find({item->region, item->offset, item->size});
    if (found == usage.hints.end()) continue;
    hint.isKey = hint.isKey || found->second.isKey;
    hint.breaksControl = hint.breaksControl || found->second.breaksControl;
  }
  return hint;
}

void findCodes(const program::Program& program, const Slot& slot, Meaning& meaning) {
  if (slot.kind == SlotKind::Number) {
    const storage::UnitRange range = storage::pictureRange(slot.format);
    for (const Decimal& number : meaning.hint.numbers) {
      const Integer units = number.cutTo(slot.format.scale).units;
      if (units >= range.low && units <= std::min<Integer>(range.high, largestUnits))
        meaning.codes.push_back({units.toInt64()});
    }
  }
  constexpr uint32_t longestCode = 32;
  for (const storage::Bytes& text : meaning.hint.texts) {
    if (slot.kind != SlotKind::Text || text.size() > slot.span.size || slot.span.size > longestCode)
      continue;
    std::vector<int64_t>& code =
        meaning.codes.emplace_back(slot.span.size, program.dialect().codePage.of(' '));
    std::ranges::transform(text, code.begin(), [](char one) { return static_cast<uint8_t>(one); });
  }
}

int64_t mostOfColumn(const program::Column& column, const Slot& slot) {
  if (slot.kind == SlotKind::Text)
    return column.name.ends_with("CHAR") && column.length > 0 ? column.length : largestUnits;
  Decimal most{largestUnits, 0};
  if (column.name == "SMALLINT") most.units = INT16_MAX;
  if (column.name == "INTEGER" || column.name == "INT") most.units = INT32_MAX;
  if ((column.name.starts_with("DEC") || column.name == "NUMERIC") && column.length > 0)
    most = {Integer::powerOfTen(std::min(column.length, 31)) - 1, column.scale};
  return std::min<Integer>(most.cutTo(slot.format.scale).units, largestUnits).toInt64();
}

Role roleOf(const Slot& slot, const std::string& name, const Meaning& meaning) {
  const Hint& hint = meaning.hint;
  const bool isNumbered =
      endsWithWord(name, {"ID", "NO", "NUM", "NUMBER", "NBR", "KEY", "SSN", "REF", "REFERENCE"});
  if (!meaning.calendar.empty()) return Role::Moment;
  if (slot.kind == SlotKind::Text) {
    if (meaning.breaksControl || (hint.isKey && !hint.isLookedUp && meaning.codes.size() < 2))
      return Role::Identifier;
    if (!meaning.words.empty() && !hint.isLookedUp && slot.span.size > 3) return Role::Words;
    if (!meaning.codes.empty()) return Role::Code;
    if (!meaning.words.empty()) return Role::Words;
    if (slot.span.size == 1 && hasPart(name, {"IND", "FLAG", "FLG", "SW", "YN", "ACTIVE"}))
      return Role::Flag;
    return isNumbered ? Role::Identifier : Role::Other;
  }
  const int whole = slot.format.digits - slot.format.scale;
  if (slot.format.scale > 0) {
    const bool isNamed = hasWord(name, {"RATE", "PCT", "PERCENT", "APR", "RATIO", "FACTOR"});
    return whole <= 2 || (whole <= 4 && isNamed) ? Role::Rate : Role::Amount;
  }
  if (hint.isLookedUp || (!meaning.codes.empty() && !hint.isComputed && hint.thresholds.empty()))
    return Role::Code;
  return isNumbered && whole >= 5 && hint.thresholds.empty() ? Role::Identifier : Role::Other;
}

/// Around the plain value, and past each number that the program names for it.
void findRange(const program::Program& program, const Usage& usage, Slot slot, Meaning& meaning) {
  slot.meaning = &meaning;
  const Integer plain = plainNumber(program, usage, slot);
  const storage::UnitRange range = storage::pictureRange(slot.format);
  const bool isFraction = meaning.role == Role::Rate && slot.format.digits <= slot.format.scale;
  Integer low = 0;
  const bool isBanded = meaning.role == Role::Other && !meaning.hint.thresholds.empty();
  Integer high = isBanded ? plain * 3 : plain * (meaning.role == Role::Amount ? 200 : 20) + 31;
  if (meaning.role == Role::Rate && !isFraction)
    std::tie(low, high) = std::pair(plain / 4, plain * 2);
  if (meaning.role == Role::Identifier) low = plain / 1000;
  if (meaning.role == Role::Code || meaning.role == Role::Moment) high = range.high;
  if (meaning.calendar == "YYYY") std::tie(low, high) = std::pair(1900, 2200);
  if (meaning.calendar == "MM") std::tie(low, high) = std::pair(1, 12);
  if (meaning.calendar == "DD") std::tie(low, high) = std::pair(1, 31);
  for (const Decimal& threshold : meaning.hint.thresholds) {
    const Integer units = threshold.cutTo(slot.format.scale).units;
    if (meaning.role == Role::Moment) break;
    low = std::min(low, units < 0 ? units * 2 : units / 2);
    high = std::max(high, units * 2);
  }
  high = std::min({high, range.high, Integer(meaning.most)});
  if (meaning.hint.room < slot.format.digits - slot.format.scale && meaning.role != Role::Moment) {
    const Integer& room = Integer::powerOfTen(std::max(meaning.hint.room + slot.format.scale, 0));
    if (plain < room) high = std::min(high, room - 1);
  }
  meaning.low = std::max({low, range.low, Integer(-largestUnits)}).toInt64();
  meaning.high = std::max(high, plain).toInt64();
}

}  // namespace

bool hasWord(const std::string& name, std::initializer_list<const char*> words) {
  const std::string all = "-" + name + "-";
  return std::ranges::any_of(words, [&](const char* word) {
    return all.find("-" + std::string(word) + "-") != std::string::npos;
  });
}

std::string partOfDate(const std::string& name, uint32_t size, bool isText) {
  // A screen's short names run their words together.
  const auto isNamed = [&](std::initializer_list<const char*> words) {
    return endsWithWord(name, words) || (isText && hasPart(name, words));
  };
  if (size == 4 && (hasWord(name, {"YEAR"}) || isNamed({"YYYY", "CCYY", "YEAR"}))) return "YYYY";
  if (size != 2) return "";
  if (isNamed({"MM", "MON", "MONTH"}) || endsWithWord(name, {"MO"})) return "MM";
  if (isNamed({"DD", "DAY"})) return "DD";
  if (endsWithWord(name, {"YY", "YR"})) return "YY";
  return endsWithWord(name, {"CC"}) ? "CC" : "";
}

Meaning meaningOf(const program::Program& program, const Usage& usage, const Slot& slot) {
  const program::Item* item =
      slot.field != nullptr && slot.field->item ? &program.items[slot.field->item] : nullptr;
  const bool isWhole = item != nullptr && item->size == slot.span.size && !item->name.empty();
  std::string name = isWhole ? item->name : slot.name.substr(0, slot.name.find_first_of("( "));
  std::ranges::replace(name, '_', '-');
  Meaning meaning{.hint = hintOf(usage, slot, item), .isOnScreen = slot.isOnScreen};
  if (slot.column != nullptr && !slot.column->type.name.empty())
    meaning.hint.column = slot.column->type;
  meaning.breaksControl = slot.isInSequence && meaning.hint.breaksControl;
  meaning.most = mostOfColumn(meaning.hint.column, slot);
  findCalendar(program, slot, name, isWhole ? item : nullptr, meaning);
  if (!meaning.calendar.empty()) meaning.days = daysOfName(name);
  if (slot.kind == SlotKind::Text) meaning.words = wordsOfName(name, slot.span.size);
  findCodes(program, slot, meaning);
  meaning.role = roleOf(slot, name, meaning);
  if (meaning.role == Role::Other && slot.kind == SlotKind::Text) meaning.words = remarks;
  if (slot.kind == SlotKind::Number) findRange(program, usage, slot, meaning);
  return meaning;
}

}  // namespace cobeq::search
