// The calendar of COBOL's date functions: day 1 is 1 January 1601, and the last year is 9999.
#pragma once

#include <cstdint>
#include <optional>

namespace cobeq {

inline constexpr int64_t lastDayNumber = 3067671;

/// The day number of YYYYMMDD; nothing if that is no date of the calendar.
std::optional<int64_t> dayNumberOfDate(int64_t date);
/// YYYYMMDD of a day number from 1 to `lastDayNumber`.
int64_t dateOfDayNumber(int64_t day);

}  // namespace cobeq
