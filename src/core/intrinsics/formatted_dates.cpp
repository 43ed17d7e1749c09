// The functions that write and read dates and times in ISO 8601 formats.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "intrinsics/family.hpp"

namespace cobeq::core::intrinsics {
namespace {

constexpr int64_t secondsInDay = 86400;
constexpr size_t none = std::string::npos;

/// A format has one letter for each character of the data: Y year, M month, D day of the month,
/// O day of the year, w week, K day of the week, h m s the time, f its fraction, + the sign of the
/// offset, and a b its hours and minutes. Other characters stand for themselves.
constexpr std::string_view fieldLetters = "YMDOwKhmsfab";

struct Shape {
  std::string letters;
  bool hasDate = false;
  bool hasTime = false;
};

std::string asciiOf(const IntrinsicValue& argument, const Context& context) {
  std::string text;
  for (const char32_t character : charactersOf(argument, context)) {
    text += character < 128 ? static_cast<char>(character) : '?';
  }
  return text;
}

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

std::optional<Shape> shapeOf(const IntrinsicValue& format, const Context& context) {
  static constexpr std::pair<std::string_view, std::string_view> dates[] = {
      {"YYYYMMDD", "YYYYMMDD"}, {"YYYY-MM-DD", "YYYY-MM-DD"}, {"YYYYDDD", "YYYYOOO"},
      {"YYYY-DDD", "YYYY-OOO"}, {"YYYYWwwD", "YYYYWwwK"},     {"YYYY-Www-D", "YYYY-Www-K"}};
  const std::string text = asciiOf(format, context);
  std::string_view rest = std::string_view(text).substr(0, text.find_last_not_of(' ') + 1);
  Shape shape;
  for (const auto& [written, letters] : dates) {
    if (!shape.hasDate && take(rest, written)) shape = {std::string(letters), true};
  }
  if (shape.hasDate && rest.empty()) return shape;
  const bool extended = (shape.hasDate ? shape.letters.find('-') : rest.find(':')) != none;
  const std::string time =
      std::string(shape.hasDate ? "T" : "") + (extended ? "hh:mm:ss" : "hhmmss");
  if (!take(rest, time)) return std::nullopt;
  shape.hasTime = true;
  shape.letters += time;
  const std::string point = context.decimalComma ? "," : ".";
  if (take(rest, point + "s")) {
    // In a basic format, IBM leaves the point out of the data.
    shape.letters += extended || !context.dialect->isIbm() ? point + "f" : "f";
    for (int places = 1; places < 9 && take(rest, "s"); ++places) shape.letters += 'f';
  }
  if (take(rest, "Z")) {
    shape.letters += 'Z';
  } else if (take(rest, extended ? "+hh:mm" : "+hhmm")) {
    shape.letters += extended ? "+aa:bb" : "+aabb";
  }
  return rest.empty() ? std::optional(shape) : std::nullopt;
}

/// The value of each field, by its letter.
using Fields = std::array<int64_t, 128>;

int64_t dayNumber(int64_t year, int64_t monthAndDay) {
  return dayNumberOfDate(year * 10000 + monthAndDay).value_or(0);
}

/// Day 1 is a Monday, and the first week of a year is the one with 4 January.
int64_t mondayOf(int64_t day) { return day - (day - 1) % 7; }

void setDate(Fields& fields, int64_t day, bool byWeek) {
  const int64_t date = dateOfDayNumber(byWeek ? mondayOf(day) + 3 : day);
  fields['Y'] = date / 10000;
  fields['M'] = date / 100 % 100;
  fields['D'] = date % 100;
  fields['O'] = day - dayNumber(fields['Y'], 101) + 1;
  fields['w'] = (day - mondayOf(dayNumber(fields['Y'], 104))) / 7 + 1;
  fields['K'] = day - mondayOf(day) + 1;
}

size_t runLength(const std::string& letters, size_t at) {
  return std::min(letters.find_first_not_of(letters[at], at), letters.size()) - at;
}

/// `arguments` are the format, then a day number, seconds and an offset, as far as it has them.
template <bool date, bool time>
Result formatted(Arguments arguments, const Context& context) {
  const auto shape = shapeOf(arguments[0], context);
  if (!shape || shape->hasDate != date || shape->hasTime != time) {
    return outside("is not a format that the function takes");
  }
  const std::string& letters = shape->letters;
  int64_t day = date ? integerOf(arguments[1]) : 2;
  const size_t offsetAt = date ? 3 : 2;
  const Decimal seconds = time ? arguments[offsetAt - 1].number : Decimal{};
  const int64_t offset = arguments.size() > offsetAt ? integerOf(arguments[offsetAt]) : 0;
  int64_t clock = seconds.cutTo(0).units.toInt64();
  if (seconds.units.sign() < 0 || clock >= secondsInDay) return outside("is not a time of day");
  if (offset < -1439 || offset > 1439) return outside("is an offset of a day or more");
  if (day < 1 || day > lastDayNumber) return outside("is not a day number from 1 to 3067671");
  if (letters.ends_with('Z')) {
    clock += secondsInDay - 60 * offset;
    day += clock / secondsInDay - 1;
    clock %= secondsInDay;
    if (day < 1 || day > lastDayNumber) return outside("is an offset that leaves the calendar");
  }
  Fields fields{};
  setDate(fields, day, letters.find('w') != none);
  fields['h'] = clock / 3600;
  fields['m'] = clock / 60 % 60;
  fields['s'] = clock % 60;
  const auto places = static_cast<int>(std::ranges::count(letters, 'f'));
  fields['f'] = (seconds - seconds.cutTo(0)).cutTo(places).units.toInt64();
  fields['a'] = std::abs(offset) / 60;
  fields['b'] = std::abs(offset) % 60;
  std::string text;
  while (text.size() < letters.size()) {
    const char letter = letters[text.size()];
    if (fieldLetters.find(letter) != none) {
      text += fmt::format("{:0{}}", fields[letter], runLength(letters, text.size()));
    } else {
      text += letter == '+' && offset < 0 ? '-' : letter;
    }
  }
  storage::Bytes bytes;
  for (const char character : text) {
    if (arguments[0].national) bytes += '\0';
    bytes += arguments[0].national ? character : context.dialect->codePage.of(character);
  }
  return textResult(bytes, arguments[0].national);
}

/// What a field can be, given those before it.
std::pair<int64_t, int64_t> rangeOf(char letter, const Fields& fields) {
  const int64_t year = fields['Y'];
  switch (letter) {
    case 'Y':
      return {1601, 9999};
    case 'M':
      return {1, 12};
    case 'D': {
      int64_t last = 31;
      while (dayNumber(year, fields['M'] * 100 + last) == 0) --last;
      return {1, last};
    }
    case 'O':
      return {1, dayNumber(year, 1231) - dayNumber(year, 101) + 1};
    case 'w':
      return {1, (dayNumber(year, 1228) - mondayOf(dayNumber(year, 104))) / 7 + 1};
    case 'K':
      return {1, 7};
    case 'h':
      return {0, 23};
    case 'a':
      return {0, fields['+'] == '0' ? 0 : 23};
    case 'b':
      return {0, fields['+'] == '0' ? 0 : 59};
    case 'f':
      return {0, INT64_MAX};
    default:
      return {0, 59};
  }
}

/// The first position, from 1, at which the text can be seen not to fit; 0 if it fits.
size_t readFields(const std::string& letters, std::string_view text, Fields& fields) {
  for (size_t at = 0; at < letters.size(); ++at) {
    const char letter = letters[at];
    const char character = at < text.size() ? text[at] : ' ';
    if (fieldLetters.find(letter) == none) {
      const bool isSign = letter == '+' && (character == '-' || character == '0');
      if (character != letter && !isSign) return at + 1;
      fields[letter] = static_cast<uint8_t>(character);
      continue;
    }
    if (character < '0' || character > '9') return at + 1;
    const auto [low, high] = rangeOf(letter, fields);
    fields[letter] = fields[letter] * 10 + (character - '0');
    const int64_t span = Integer::powerOfTen(runLength(letters, at) - 1).toInt64();
    if (fields[letter] * span > high || (fields[letter] + 1) * span <= low) return at + 1;
  }
  const size_t extra = text.find_first_not_of(' ', letters.size());
  return extra == none ? 0 : extra + 1;
}

enum class Wanted : uint8_t { Fault, Day, Seconds };

template <Wanted wanted>
Result fromFormatted(Arguments arguments, const Context& context) {
  const auto shape = shapeOf(arguments[0], context);
  if (!shape || (wanted == Wanted::Day && !shape->hasDate) ||
      (wanted == Wanted::Seconds && !shape->hasTime)) {
    return outside("is not a format that the function takes");
  }
  Fields fields{};
  const size_t fault = readFields(shape->letters, asciiOf(arguments[1], context), fields);
  if (wanted == Wanted::Fault) return integerResult(fault);
  if (fault != 0) return outside(fmt::format("does not fit its format at position {}", fault));
  if (wanted == Wanted::Seconds) {
    const auto places = static_cast<int>(std::ranges::count(shape->letters, 'f'));
    return numberResult(Decimal{fields['h'] * 3600 + fields['m'] * 60 + fields['s'], 0} +
                        Decimal{fields['f'], places});
  }
  const int64_t year = fields['Y'];
  if (fields['M'] != 0) return integerResult(dayNumber(year, fields['M'] * 100 + fields['D']));
  if (fields['O'] != 0) return integerResult(dayNumber(year, 101) + fields['O'] - 1);
  return integerResult(mondayOf(dayNumber(year, 104)) + 7 * (fields['w'] - 1) + fields['K'] - 1);
}

}  // namespace

std::span<const Intrinsic> formattedDateFunctions() {
  using Kind = ResultKind;
  static constexpr Intrinsic table[] = {
      {"FORMATTED-DATE", Kind::Text, 2, 2, "TI", formatted<true, false>},
      {"FORMATTED-DATETIME", Kind::Text, 3, 4, "TINI", formatted<true, true>},
      {"FORMATTED-TIME", Kind::Text, 2, 3, "TNI", formatted<false, true>},
      {"INTEGER-OF-FORMATTED-DATE", Kind::Integer, 2, 2, "T", fromFormatted<Wanted::Day>},
      {"SECONDS-FROM-FORMATTED-TIME", Kind::Float, 2, 2, "T", fromFormatted<Wanted::Seconds>},
      {"TEST-FORMATTED-DATETIME", Kind::Integer, 2, 2, "T", fromFormatted<Wanted::Fault>},
  };
  return table;
}

}  // namespace cobeq::core::intrinsics
