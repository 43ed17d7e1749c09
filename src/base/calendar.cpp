#include "cobeq/base/calendar.hpp"

#include <chrono>

namespace cobeq {
namespace {

using namespace std::chrono;
constexpr sys_days dayZero = year(1600) / December / 31;

}  // namespace

std::optional<int64_t> dayNumberOfDate(int64_t date) {
  if (date < 16010101 || date > 99991231) return std::nullopt;
  const year_month_day parts(year(date / 10000), month(date / 100 % 100), day(date % 100));
  if (!parts.ok()) return std::nullopt;
  return (sys_days(parts) - dayZero).count();
}

int64_t dateOfDayNumber(int64_t day) {
  const year_month_day parts(dayZero + days(day));
  return int64_t{static_cast<int>(parts.year())} * 10000 +
         static_cast<unsigned>(parts.month()) * 100 + static_cast<unsigned>(parts.day());
}

}  // namespace cobeq
