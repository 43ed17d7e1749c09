// The strings that Db2 takes for a date, a time or a timestamp.
#include <fmt/core.h>

#include "cobeq/analysis/tables.hpp"
#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis {
namespace {

constexpr int wrongForm = -180;
constexpr int noSuchMoment = -181;

/// Each `0` of the form is a digit, a `9` one that may be left out, and a space any of `- T`.
std::optional<std::vector<int>> partsAs(std::string_view form, std::string_view text) {
  std::vector<int> parts{0};
  for (size_t at = 0; at < form.size(); ++at) {
    const bool hasDigit = !text.empty() && isDigit(text.front());
    if (form[at] == '9' && (text.size() < 2 || !isDigit(text[1]))) continue;
    if (isDigit(form[at])) {
      if (!hasDigit) return std::nullopt;
      parts.back() = parts.back() * 10 + (text.front() - '0');
    } else if (text.empty() ||
               (text.front() != form[at] &&
                (form[at] != ' ' || (text.front() != '-' && text.front() != 'T')))) {
      return std::nullopt;
    } else {
      parts.push_back(0);
    }
    text.remove_prefix(1);
  }
  return text.empty() ? std::optional(parts) : std::nullopt;
}

std::variant<std::string, int> dateOfParts(int year, int month, int day) {
  constexpr int cycle = 400;
  if (year == 0 || !dayNumberOfDate(int64_t{2000 + year % cycle} * 10000 + month * 100 + day))
    return noSuchMoment;
  return fmt::format("{:04}-{:02}-{:02}", year, month, day);
}

std::variant<std::string, int> timeOfParts(int hour, int minute, int second) {
  if (minute > 59 || second > 59 || hour * 10000 + minute * 100 + second > 240000)
    return noSuchMoment;
  return fmt::format("{:02}.{:02}.{:02}", hour, minute, second);
}

std::variant<std::string, int> timestampOf(std::string_view text) {
  constexpr size_t decimals = 6;
  std::string fraction;
  std::optional<std::vector<int>> parts;
  for (int attempt = 0; attempt < 2 && !parts; ++attempt) {
    const size_t point = text.rfind('.');
    if (attempt == 1 && point != std::string_view::npos && allDigits(text.substr(point + 1))) {
      fraction = text.substr(point + 1);
      text = text.substr(0, point);
    }
    parts = partsAs("0000-90-90 90.00.00", text);
    if (!parts) parts = partsAs("0000-90-90 90:00:00", text);
  }
  if (!parts) return wrongForm;
  fraction.resize(decimals, '0');
  const std::vector<int>& all = *parts;
  const auto date = dateOfParts(all[0], all[1], all[2]);
  const auto time = timeOfParts(all[3], all[4], all[5]);
  if (date.index() != 0 || time.index() != 0 || (all[3] == 24 && fraction != "000000"))
    return noSuchMoment;
  return fmt::format("{}-{}.{}", std::get<0>(date), std::get<0>(time), fraction);
}

}  // namespace

std::string_view shapeOfMoment(sql::Kind kind) {
  constexpr std::string_view timestamp = "0000-00-00-00.00.00.000000";
  return kind == sql::Kind::Date   ? timestamp.substr(0, 10)
         : kind == sql::Kind::Time ? timestamp.substr(11, 8)
                                   : timestamp;
}

std::variant<std::string, int> momentOf(sql::Kind kind, std::string_view text) {
  text = trimTrailingSpaces(text);
  if (kind == sql::Kind::Timestamp) return timestampOf(text);
  if (kind == sql::Kind::Time) {
    for (const char* form : {"90.00.00", "90:00:00", "90.00", "90:00"}) {
      if (const auto parts = partsAs(form, text))
        return timeOfParts((*parts)[0], (*parts)[1], parts->size() > 2 ? (*parts)[2] : 0);
    }
    return wrongForm;
  }
  if (const auto iso = partsAs("0000-90-90", text))
    return dateOfParts((*iso)[0], (*iso)[1], (*iso)[2]);
  if (const auto usa = partsAs("90/90/0000", text))
    return dateOfParts((*usa)[2], (*usa)[0], (*usa)[1]);
  if (const auto eur = partsAs("90.90.0000", text))
    return dateOfParts((*eur)[2], (*eur)[1], (*eur)[0]);
  return wrongForm;
}

}  // namespace cobeq::analysis
