#include "leeway.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::target {

const formats::Normalisation* leewayFor(std::span<const formats::Normalisation> normalisations,
                                        formats::NormalisationKind kind, std::string_view name) {
  const auto names = [&](const std::string& field) {
    return field == name || field == formats::everyField;
  };
  for (const formats::Normalisation& one : normalisations) {
    if (one.kind == kind && std::ranges::any_of(one.fields, names)) return &one;
  }
  return nullptr;
}

std::optional<std::string> dateInFormat(std::string_view iso, std::string_view format) {
  const auto fits = [](char c, char form) { return form == '9' ? isDigit(c) : c == form; };
  if (!std::ranges::equal(iso, std::string_view("9999-99-99"), fits)) return std::nullopt;
  const std::string year(iso.substr(0, 4));
  const std::string month(iso.substr(5, 2));
  const std::string day(iso.substr(8, 2));
  const auto number = dayNumberOfDate(std::stoll(year + month + day));
  const auto newYear = dayNumberOfDate(std::stoll(year + "0101"));
  if (!number || !newYear) return std::nullopt;
  const std::array<std::pair<std::string_view, std::string>, 5> parts{
      {{"YYYY", year},
       {"YY", year.substr(2)},
       {"MM", month},
       {"DDD", fmt::format("{:03}", *number - *newYear + 1)},
       {"DD", day}}};
  std::string date(format);
  for (const auto& [token, digits] : parts) {
    if (const size_t at = date.find(token); at != std::string::npos) {
      date.replace(at, token.size(), digits);
    }
  }
  return date;
}

std::vector<size_t> matchedOrder(size_t expectedCount, size_t actualCount,
                                 const std::function<bool(size_t, size_t)>& matches) {
  std::vector<size_t> free(actualCount);
  for (size_t i = 0; i < actualCount; ++i) free[i] = i;
  std::vector<std::optional<size_t>> partners(expectedCount);
  for (size_t i = 0; i < expectedCount; ++i) {
    const auto found = std::ranges::find_if(free, [&](size_t at) { return matches(i, at); });
    if (found == free.end()) continue;
    partners[i] = *found;
    free.erase(found);
  }
  std::vector<size_t> order;
  auto next = free.begin();
  for (const std::optional<size_t>& partner : partners) {
    if (partner) {
      order.push_back(*partner);
    } else if (next != free.end()) {
      order.push_back(*next++);
    }
  }
  order.insert(order.end(), next, free.end());
  return order;
}

}  // namespace cobeq::target
