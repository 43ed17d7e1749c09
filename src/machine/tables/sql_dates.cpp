// SQL's dates and timestamps: the clock, days, labelled durations and TIMESTAMP_FORMAT.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "tables/values.hpp"

namespace cobeq::machine {
namespace {

constexpr int outsideCalendar = -183;
constexpr int notOfFormat = -20448;

Extent inStorage(Run& run, const Datum& datum) {
  return datum.literal == nullptr ? datum.extent : keep(run, textOf(datum), datum.extent.size);
}

/// YYYYMMDD.
Tracked dateOfMoment(Run& run, const Datum& moment) {
  const uint32_t start = inStorage(run, moment).address;
  return run.memory.digitsAt({start, 4}) * 10000 + run.memory.digitsAt({start + 5, 2}) * 100 +
         run.memory.digitsAt({start + 8, 2});
}

[[noreturn]] void refuseEarlyDate() {
  throw SqlError{0, "arithmetic on a date before 1601 is not modelled"};
}

}  // namespace

Datum currentMoment(Run& run, sql::Kind kind) {
  const std::string_view shape = analysis::shapeOfMoment(kind);
  Datum moment = textDatum(run, shape, kind);
  uint32_t digit = kind == sql::Kind::Time ? 8 : 0;
  for (uint32_t at = 0; at < shape.size() && digit < clockSize; ++at) {
    if (shape[at] == '0')
      run.memory.setByte(moment.extent.address + at,
                         run.memory.byteAt(run.clock.address + digit++));
  }
  return moment;
}

Tracked dayOfMoment(Run& run, const Datum& moment) {
  Tracked day = dayNumber(dateOfMoment(run, moment));
  if (!day.isTrue()) refuseEarlyDate();
  return day;
}

Datum movedMoment(Run& run, const Datum& moment, std::string_view unit, int64_t count,
                  bool& isAdjusted) {
  constexpr int64_t lastYear = 9999;
  if (std::abs(count) > lastDayNumber) throw SqlError{outsideCalendar};
  int64_t date = dateOfMoment(run, moment).value.toInt64();
  if (unit == "DAYS") {
    const int64_t day = dayOfMoment(run, moment).value.toInt64() + count;
    if (day > lastDayNumber) throw SqlError{outsideCalendar};
    if (day < 1) refuseEarlyDate();
    date = dateOfDayNumber(day);
  } else {
    const int64_t month =
        date / 10000 * 12 + date / 100 % 100 - 1 + count * (unit == "YEARS" ? 12 : 1);
    if (month / 12 > lastYear) throw SqlError{outsideCalendar};
    if (month / 12 < 1601) refuseEarlyDate();
    for (date = month / 12 * 10000 + (month % 12 + 1) * 100 + date % 100; !dayNumberOfDate(date);
         --date)
      isAdjusted = true;
  }
  const std::string time =
      stringOf(run, moment).substr(analysis::shapeOfMoment(sql::Kind::Date).size());
  return textDatum(
      run, fmt::format("{:04}-{:02}-{:02}{}", date / 10000, date / 100 % 100, date % 100, time),
      moment.kind);
}

Datum formattedTimestamp(Run& run, const Datum& text, const Datum& format) {
  struct Element {
    std::string_view name;
    size_t offset;
    size_t size;
  };
  constexpr std::array<Element, 9> elements{{{"YYYY", 0, 4},
                                             {"YY", 2, 2},
                                             {"MM", 5, 2},
                                             {"DD", 8, 2},
                                             {"HH24", 11, 2},
                                             {"MI", 14, 2},
                                             {"SS", 17, 2},
                                             {"NNNNNN", 20, 6},
                                             {"FF6", 20, 6}}};
  const auto isSeparator = [](char c) {
    return std::string_view("-./,';: ").find(c) != std::string_view::npos;
  };
  // What the format leaves out is the first of the current month.
  std::string result =
      stringOf(run, currentMoment(run, sql::Kind::Date)).substr(0, 8) + "01-00.00.00.000000";
  const std::string wholeText = stringOf(run, text);
  const std::string wholeFormat = upperCase(stringOf(run, format));
  std::string_view rest = trim(wholeText);
  for (std::string_view form = trim(wholeFormat); !form.empty();) {
    if (isSeparator(form.front())) {
      form.remove_prefix(1);
      continue;
    }
    const auto* element = std::ranges::find_if(
        elements, [&](const Element& one) { return form.starts_with(one.name); });
    if (element == elements.end()) throw SqlError{0, "that TIMESTAMP_FORMAT is not modelled"};
    form.remove_prefix(element->name.size());
    while (!rest.empty() && isSeparator(rest.front())) rest.remove_prefix(1);
    const std::string_view digits = rest.substr(0, element->size);
    if (!digits.empty() && !isDigit(digits.front())) throw SqlError{notOfFormat};
    if (digits.size() < element->size || !allDigits(digits))
      throw SqlError{0, "TIMESTAMP_FORMAT of a string that leaves digits out is not modelled"};
    result.replace(element->offset, element->size, digits);
    rest.remove_prefix(element->size);
  }
  if (!rest.empty() || analysis::momentOf(sql::Kind::Timestamp, result).index() != 0)
    throw SqlError{notOfFormat};
  return textDatum(run, result, sql::Kind::Timestamp);
}

}  // namespace cobeq::machine
