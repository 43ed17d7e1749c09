#include "values/moments.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"

namespace cobeq::search {
namespace {

constexpr std::string_view momentLetters = "YMDhmsfC";

size_t endOfPart(std::string_view pattern, size_t at) {
  return std::min(pattern.find_first_not_of(pattern[at], at), pattern.size());
}

}  // namespace

int64_t daysAfter(int64_t date, int64_t days) {
  return dateOfDayNumber(
      std::clamp<int64_t>(dayNumberOfDate(date).value_or(1) + days, 1, lastDayNumber));
}

std::string momentText(std::string_view pattern, int64_t date, int64_t second) {
  const int64_t ofYear = dayNumberOfDate(date).value_or(1) -
                         dayNumberOfDate(date / 10000 * 10000 + 101).value_or(1) + 1;
  const std::array<int64_t, 8> parts{
      date / 10000,  date / 100 % 100, pattern.find("DDD") != pattern.npos ? ofYear : date % 100,
      second / 3600, second / 60 % 60, second % 60,
      second * 7919, date / 1000000};
  std::string text(pattern);
  for (size_t at = 0; at < pattern.size(); at = endOfPart(pattern, at)) {
    const size_t letter = momentLetters.find(pattern[at]);
    if (letter == momentLetters.npos) continue;
    int64_t rest = parts.at(letter);
    for (size_t place = endOfPart(pattern, at); place-- > at; rest /= 10)
      text[place] = static_cast<char>('0' + rest % 10);
  }
  return text;
}

std::optional<int64_t> dateOfMoment(std::string_view pattern, std::string_view text) {
  if (text.size() < pattern.size()) return std::nullopt;
  std::array<int64_t, 8> parts{2020, 1, 1, 0, 0, 0, 0, 20};
  for (size_t at = 0; at < pattern.size(); at = endOfPart(pattern, at)) {
    const size_t letter = momentLetters.find(pattern[at]);
    int64_t number = 0;
    for (const char one : text.substr(at, endOfPart(pattern, at) - at)) {
      if ((one >= '0' && one <= '9') != (letter != momentLetters.npos)) return std::nullopt;
      number = number * 10 + (one - '0');
    }
    if (letter == momentLetters.npos) continue;
    parts.at(letter) = number + (letter == 0 && endOfPart(pattern, at) - at == 2 ? 2000 : 0);
  }
  auto [year, month, day, hour, minute, second, fraction, century] = parts;
  if (hour > 23 || minute > 59 || second > 59 || century < 19 || century > 21) return std::nullopt;
  if (pattern.find("DDD") != pattern.npos) {
    const int64_t date = daysAfter(year * 10000 + 101, day - 1);
    return day > 0 && date / 10000 == year ? std::optional(date) : std::nullopt;
  }
  const int64_t date = year * 10000 + month * 100 + day;
  return dayNumberOfDate(date) ? std::optional(date) : std::nullopt;
}

}  // namespace cobeq::search
