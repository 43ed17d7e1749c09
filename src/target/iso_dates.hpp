// Between the digits of a date in a COBOL format and YYYY-MM-DD.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cobeq::target {

/// Nothing unless `legacy` has a digit for each letter of `format`. Month 13 stays month 13, but a
/// day of the year must exist. `firstYear` is the first of the hundred that YY alone stands for.
std::optional<std::string> isoOfDate(std::string_view legacy, std::string_view format,
                                     int firstYear);

/// What `isoOfDate` makes `iso` of, if there is such.
std::optional<std::string> dateOfIso(std::string_view iso, std::string_view format, int firstYear);

/// Whether it is a day of the calendar, written as YYYY-MM-DD.
bool isCalendarDate(std::string_view iso);

/// Nothing unless `isCalendarDate(iso)`. With YY alone, the century is dropped.
std::optional<std::string> dateInFormat(std::string_view iso, std::string_view format);

/// One spelling for each TIME or TIMESTAMP, whatever its trailing zeros and its mark between day
/// and time. Any other text stays as it is.
std::string canonicalTime(std::string_view text);

}  // namespace cobeq::target
