// Dates, times and their parts as text, by a pattern such as `YYYY-MM-DD-hh.mm.ss.ffffff`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cobeq::search {

/// `DDD` is the day of the year, `CC` the century, and `f` a digit of a second.
std::string momentText(std::string_view pattern, int64_t date, int64_t second);
/// Its date as YYYYMMDD, with some year, month or day where the pattern has none. Nothing if the
/// calendar or the clock has no such moment. Any separator stands for any other.
std::optional<int64_t> dateOfMoment(std::string_view pattern, std::string_view text);
/// So many days later, within the calendar.
int64_t daysAfter(int64_t date, int64_t days);

}  // namespace cobeq::search
