#include "iso_dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::target {
namespace {

constexpr std::string_view isoFormat = "YYYY-MM-DD";

bool fitsFormat(std::string_view date, std::string_view format) {
  return std::ranges::equal(
      date, format, [](char c, char form) { return isLetter(form) ? isDigit(c) : c == form; });
}

/// Those that stand where `format` has `letter`.
std::string digitsUnder(char letter, std::string_view date, std::string_view format) {
  std::string digits;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] == letter) digits += date[at];
  }
  return digits;
}

std::optional<int64_t> dayNumberOfIso(std::string_view iso) {
  if (!fitsFormat(iso, isoFormat)) return std::nullopt;
  return dayNumberOfDate(
      std::stoll(fmt::format("{}{}{}", iso.substr(0, 4), iso.substr(5, 2), iso.substr(8))));
}

/// `iso` fits `isoFormat`. A day of the year is 000 if there is no such day.
std::string digitsInFormat(std::string_view iso, std::string_view format) {
  std::string day(iso.substr(8));
  if (format.find('M') == std::string_view::npos) {
    const auto number = dayNumberOfIso(iso);
    const auto newYear = dayNumberOfIso(fmt::format("{}-01-01", iso.substr(0, 4)));
    day = fmt::format("{:03}", number && newYear ? *number - *newYear + 1 : 0);
  }
  const std::array<std::pair<char, std::string_view>, 4> parts{
      {{'C', iso.substr(0, 2)}, {'Y', iso.substr(0, 4)}, {'M', iso.substr(5, 2)}, {'D', day}}};
  std::string date(format);
  for (auto [letter, digits] : parts) {
    // From the right, so that YY takes the last two digits of the year.
    for (size_t at = date.size(); at-- > 0 && !digits.empty();) {
      if (format[at] != letter) continue;
      date[at] = digits.back();
      digits.remove_suffix(1);
    }
  }
  return date;
}

}  // namespace

std::optional<std::string> isoOfDate(std::string_view legacy, std::string_view format,
                                     int firstYear) {
  if (!fitsFormat(legacy, format)) return std::nullopt;
  const auto under = [&](char letter) { return digitsUnder(letter, legacy, format); };
  std::string year = under('C') + under('Y');
  if (year.size() == 2)
    year = std::to_string(firstYear + (std::stoi(year) + 100 - firstYear % 100) % 100);
  if (!under('M').empty()) return fmt::format("{}-{}-{}", year, under('M'), under('D'));
  const auto newYear = dayNumberOfIso(year + "-01-01");
  const auto lastDay = dayNumberOfIso(year + "-12-31");
  const int day = std::stoi(under('D'));
  if (!newYear || !lastDay || day < 1 || *newYear + day - 1 > *lastDay) return std::nullopt;
  const int64_t date = dateOfDayNumber(*newYear + day - 1);
  return fmt::format("{}-{:02}-{:02}", year, date / 100 % 100, date % 100);
}

std::optional<std::string> dateOfIso(std::string_view iso, std::string_view format, int firstYear) {
  if (!fitsFormat(iso, isoFormat)) return std::nullopt;
  std::string date = digitsInFormat(iso, format);
  return isoOfDate(date, format, firstYear) == iso ? std::optional(std::move(date)) : std::nullopt;
}

bool isCalendarDate(std::string_view iso) { return dayNumberOfIso(iso).has_value(); }

std::optional<std::string> dateInFormat(std::string_view iso, std::string_view format) {
  return isCalendarDate(iso) ? std::optional(digitsInFormat(iso, format)) : std::nullopt;
}

std::string canonicalTime(std::string_view text) {
  constexpr size_t dayLength = isoFormat.size();
  const bool hasDay = text.size() > dayLength && fitsFormat(text.substr(0, dayLength), isoFormat) &&
                      (text[dayLength] == 'T' || text[dayLength] == ' ');
  std::string time(text.substr(hasDay ? dayLength + 1 : 0));
  if (fitsFormat(time, "HH:MM")) time += ":00";
  if (fitsFormat(time, "HH:MM:SS")) time += ".0";
  std::string format = "HH:MM:SS.F";
  format.resize(std::max(format.size(), time.size()), 'F');
  if (!fitsFormat(time, format)) return std::string(text);
  time.erase(time.find_last_not_of('0') + 1);
  if (time.ends_with('.')) time.pop_back();
  return hasDay ? fmt::format("{}T{}", text.substr(0, dayLength), time) : time;
}

}  // namespace cobeq::target
