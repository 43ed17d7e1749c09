// The functions between calendar dates, days of the year, day numbers and two-digit years.
#include "cobeq/base/calendar.hpp"
#include "intrinsics/family.hpp"

namespace cobeq::core::intrinsics {
namespace {

constexpr int64_t firstYear = 1601;
constexpr int64_t lastYear = 9999;

bool isYear(int64_t year) { return year >= firstYear && year <= lastYear; }
bool isDayNumber(int64_t day) { return day >= 1 && day <= lastDayNumber; }
int64_t newYearsDay(int64_t year) { return dayNumberOfDate(year * 10000 + 101).value_or(0); }

std::optional<int64_t> dayNumberOfOrdinalDate(int64_t date) {
  const int64_t year = date / 1000;
  if (!isYear(year) || date % 1000 == 0) return std::nullopt;
  const int64_t day = newYearsDay(year) + date % 1000 - 1;
  if (day > dayNumberOfDate(year * 10000 + 1231)) return std::nullopt;
  return day;
}

Result integerOfDate(Arguments arguments, const Context&) {
  const auto day = dayNumberOfDate(integerOf(arguments[0]));
  return day ? integerResult(*day) : outside("is not a date from 16010101 to 99991231");
}

Result integerOfDay(Arguments arguments, const Context&) {
  const auto day = dayNumberOfOrdinalDate(integerOf(arguments[0]));
  return day ? integerResult(*day) : outside("is not a date from 1601001 to 9999365");
}

template <bool ordinal>
Result dateOfInteger(Arguments arguments, const Context&) {
  const int64_t day = integerOf(arguments[0]);
  if (!isDayNumber(day)) return outside("is not a day number from 1 to 3067671");
  const int64_t date = dateOfDayNumber(day);
  const int64_t year = date / 10000;
  return integerResult(ordinal ? year * 1000 + day - newYearsDay(year) + 1 : date);
}

Result testDate(Arguments arguments, const Context&) {
  const int64_t date = integerOf(arguments[0]);
  const int64_t month = date / 100 % 100;
  if (!isYear(date / 10000)) return integerResult(1);
  if (month < 1 || month > 12) return integerResult(2);
  return integerResult(dayNumberOfDate(date) ? 0 : 3);
}

Result testDay(Arguments arguments, const Context&) {
  const int64_t date = integerOf(arguments[0]);
  return integerResult(!isYear(date / 1000) ? 1 : dayNumberOfOrdinalDate(date) ? 0 : 2);
}

/// Puts a century before the two digits that stand above `unit`, by a sliding window.
template <int64_t unit>
Result withCentury(Arguments arguments, const Context& context) {
  const int64_t date = integerOf(arguments[0]);
  if (date < 0 || date >= 100 * unit) return outside("does not have a two-digit year");
  if (unit == 1000 && date > 99366) return outside("is above 99366");
  if (unit == 10000 && date > 991231) return outside("is above 991231");
  const Integer windowEnd = Integer(arguments.size() > 1 ? integerOf(arguments[1]) : 50) +
                            (arguments.size() > 2 ? integerOf(arguments[2]) : context.currentYear);
  if (windowEnd < 1700 || windowEnd > lastYear) {
    return outside("ends the window of years outside 1700 to 9999");
  }
  const int64_t end = windowEnd.toInt64();
  return integerResult((end - (end - date / unit) % 100) * unit + date % unit);
}

Result combinedDateTime(Arguments arguments, const Context&) {
  const Decimal& seconds = arguments[1].number;
  if (!isDayNumber(integerOf(arguments[0]))) return outside("is not a day number");
  if (seconds.units.sign() < 0 || integerOf(arguments[1]) >= 86400) {
    return outside("is not a number of seconds within a day");
  }
  return numberResult(arguments[0].number + Decimal{seconds.units, seconds.scale + 5});
}

}  // namespace

std::span<const Intrinsic> dateFunctions() {
  constexpr ResultKind integer = ResultKind::Integer;
  static constexpr Intrinsic table[] = {
      {"COMBINED-DATETIME", ResultKind::Float, 2, 2, "IN", combinedDateTime},
      {"DATE-OF-INTEGER", integer, 1, 1, "I", dateOfInteger<false>},
      {"DATE-TO-YYYYMMDD", integer, 1, 3, "I", withCentury<10000>, true},
      {"DAY-OF-INTEGER", integer, 1, 1, "I", dateOfInteger<true>},
      {"DAY-TO-YYYYDDD", integer, 1, 3, "I", withCentury<1000>, true},
      {"INTEGER-OF-DATE", integer, 1, 1, "I", integerOfDate},
      {"INTEGER-OF-DAY", integer, 1, 1, "I", integerOfDay},
      {"TEST-DATE-YYYYMMDD", integer, 1, 1, "I", testDate},
      {"TEST-DAY-YYYYDDD", integer, 1, 1, "I", testDay},
      {"YEAR-TO-YYYY", integer, 1, 3, "I", withCentury<1>, true},
  };
  return table;
}

}  // namespace cobeq::core::intrinsics
