#include "dates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::replay {
namespace {

constexpr int firstYearOfLastCentury = 50;

bool fitsFormat(std::string_view text, std::string_view format) {
  return std::ranges::equal(text, format, [](char c, char form) {
    return form == 'Y' || form == 'M' || form == 'D' ? isDigit(c) : c == form;
  });
}

/// The day number.
std::optional<int64_t> dayIn(std::string_view text, std::string_view format) {
  if (!fitsFormat(text, format)) return std::nullopt;
  const auto part = [&](char letter) {
    int64_t value = 0;
    for (size_t at = 0; at < format.size(); ++at) {
      if (format[at] == letter) value = value * 10 + (text[at] - '0');
    }
    return value;
  };
  int64_t year = part('Y');
  if (std::ranges::count(format, 'Y') == 2) year += year < firstYearOfLastCentury ? 2000 : 1900;
  if (std::ranges::count(format, 'M') > 0)
    return dayNumberOfDate(year * 10000 + part('M') * 100 + part('D'));
  const auto first = dayNumberOfDate(year * 10000 + 101);
  const auto last = dayNumberOfDate(year * 10000 + 1231);
  if (!first || !last || part('D') < 1 || *first + part('D') - 1 > *last) return std::nullopt;
  return *first + part('D') - 1;
}

std::optional<int64_t> dayAtStartOf(std::string_view text) {
  const auto day = dayIn(text.substr(0, 10), "YYYY-MM-DD");
  return day ? day : dayIn(text.substr(0, 8), "YYYYMMDD");
}

std::string isoDateOf(int64_t day) {
  const int64_t date = dateOfDayNumber(day);
  return fmt::format("{:04}-{:02}-{:02}", date / 10000, date / 100 % 100, date % 100);
}

std::optional<std::string_view> textOfStamp(const formats::Value& value) {
  if (const std::string* text = spellingOf(value)) return trim(*text);
  return value.as<std::monostate>() != nullptr ? std::optional<std::string_view>("") : std::nullopt;
}

/// Of a date, or a timestamp of ISO or Db2. One with an offset from UTC is not in order by them.
std::optional<std::string> digitsOfMoment(std::string_view text) {
  const bool hasOffset =
      text.find('+') != std::string_view::npos || text.find('-', 11) != std::string_view::npos;
  if (!dayAtStartOf(text) || hasOffset || text.ends_with('M')) return std::nullopt;
  std::string digits(text);
  std::erase_if(digits, [](char c) { return !isDigit(c); });
  const bool hasShortHour = text.size() > 12 && !isDigit(text[10]) && !isDigit(text[12]);
  if (hasShortHour) digits.insert(8, "0");
  return digits;
}

}  // namespace

bool isDateOfOtherForm(std::string_view text, std::string_view format) {
  const auto separators =
      std::ranges::count_if(text, [](char c) { return c == '-' || c == '/' || c == '.'; });
  return separators >= 2 && isDigit(text.front()) && !fitsFormat(text, format);
}

std::pair<std::string, std::string> fieldAndRest(const std::string& option) {
  const size_t sign = option.find('=');
  return {option.substr(0, sign), sign == std::string::npos ? "" : option.substr(sign + 1)};
}

std::optional<int64_t> DateTally::Watched::dayOf(std::string_view text) const {
  // A number has lost its leading zeros.
  const bool isShort = text.size() < format.size() && allDigits(text);
  return format.empty() ? dayAtStartOf(text)
         : isShort      ? dayIn(fmt::format("{:0>{}}", text, format.size()), format)
                        : dayIn(text, format);
}

void DateTally::Watched::see(std::string_view text) {
  const auto day = dayOf(text);
  if (!day) {
    ++range.invalid;
    return;
  }
  ++valid;
  first = std::min(first, *day);
  last = std::max(last, *day);
  if (*day < lastDayNumber && dateOfDayNumber(*day + 1) % 100 == 1) ++range.atMonthEnd;
}

DateTally::DateTally(const Handling& handling, Columns& columns) : asOf_(handling.asOf) {
  const auto [field, format] = fieldAndRest(handling.dateField);
  if (!handling.asOf.empty() && (!field.empty() || !dayIn(handling.asOf, "YYYY-MM-DD"))) {
    throw InputError({}, fmt::format("--as-of cannot be `{}` here", handling.asOf),
                     "write it as YYYY-MM-DD, and give no --date with it");
  }
  if (!asOf_.empty()) watched_.push_back({{.field = "--as-of", .isBusinessDate = true}});
  if (!field.empty()) {
    const size_t at = ColumnIndex(columns).find(field).value_or(columns.size());
    if (at == columns.size()) columns.push_back({field});
    named_ = columns[at].name;
    if (!format.empty()) columns[at].dateFormat = upperCase(format);
  }
  for (const Column& column : columns) {
    const bool isBusinessDate =
        column.name == (named_.empty() && asOf_.empty() ? "$clock" : named_);
    if (isBusinessDate || (!column.dateFormat.empty() && !column.name.starts_with(outputPrefix)))
      watched_.push_back(
          {{.field = column.name, .isBusinessDate = isBusinessDate}, column.dateFormat});
  }
}

void DateTally::add(const formats::Object& values) {
  for (Watched& one : watched_) {
    const formats::Value* value = formats::find(values, one.range.field);
    if (value != nullptr || one.range.field == named_)
      one.see(value != nullptr ? textOfStamp(*value).value_or("") : "");
  }
  if (!asOf_.empty()) watched_.front().see(asOf_);
}

bool DateTally::watches(const std::string& column) const {
  return std::ranges::any_of(watched_,
                             [&](const Watched& one) { return one.range.field == column; });
}

bool DateTally::isFirstOfItsDay(const formats::Object& values) {
  for (const Watched& one : watched_) {
    if (!one.range.isBusinessDate) continue;
    const formats::Value* value = formats::find(values, one.range.field);
    const auto day =
        one.dayOf(value != nullptr ? textOfStamp(*value).value_or("") : std::string_view(asOf_));
    return day && businessDays_.insert(*day).second;
  }
  return false;
}

void DateTally::describe(formats::ParallelRun& run, const Secrecy& secrecy) const {
  for (const Watched& one : watched_) {
    if (secrecy.covers(one.range.field) || (one.last == 0 && one.range.invalid == 0)) continue;
    formats::DateRange& range = run.dates.emplace_back(one.range);
    if (range.field == named_ && range.invalid > 0) {
      run.notes.push_back(fmt::format(
          "not every business date is written as {}; give its form, as in --date {}=DD/MM/YYYY",
          one.format.empty() ? "YYYY-MM-DD or YYYYMMDD" : one.format, named_));
    }
    if (one.last == 0) continue;
    // A business date is the run's, and no customer's.
    range.tellsOfOne = !range.isBusinessDate && one.valid <= 2;
    range.first = isoDateOf(one.first);
    range.last = isoDateOf(one.last);
  }
}

Watermark::Watermark(const std::string& text) : digits_(digitsOfMoment(text)) {
  const auto number = Decimal::parse(text);
  if (number) number_ = *number;
  if (digits_ || number) return;
  throw InputError({}, fmt::format("the watermark cannot be `{}`", text),
                   "write FIELD=2026-03-31, FIELD=2026-03-31T18:00:00 or FIELD=NUMBER");
}

std::optional<bool> Watermark::isPassedBy(const formats::Value& value) const {
  const auto text = textOfStamp(value);
  if (!text || text->empty()) return text ? std::optional(false) : std::nullopt;
  if (!digits_) {
    const auto number = Decimal::parse(*text);
    return number ? std::optional(*number > number_) : std::nullopt;
  }
  auto digits = digitsOfMoment(*text);
  if (!digits) return std::nullopt;
  digits->resize(digits_->size(), '0');
  return *digits > *digits_;
}

}  // namespace cobeq::replay
