// What a step asks of one subject: its words, and the union of two.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "outcomes/cases.hpp"

namespace cobeq::report {
namespace {

/// Empty unless the subject's name and the bound both read as a date.
std::string dayOf(const std::string& subject, const Bound& bound) {
  const std::string name = upperCase(subject);
  const std::string digits = bound.value.toString();
  if ((name.find("DATE") == std::string::npos && !name.ends_with("-DT")) || digits.size() != 8 ||
      !dayNumberOfDate(parseInteger<int64_t>(digits).value_or(0)))
    return {};
  return fmt::format("{}-{}-{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6));
}

std::string boundInWords(const std::string& subject, const Bound& bound, bool isLow) {
  if (const std::string day = dayOf(subject, bound); !day.empty())
    return (isLow ? (bound.isIncluded ? "from " : "after ")
                  : (bound.isIncluded ? "up to " : "before ")) +
           day;
  return (isLow ? (bound.isIncluded ? "at least " : "more than ")
                : (bound.isIncluded ? "at most " : "less than ")) +
         bound.value.toString();
}

}  // namespace

std::string cellOf(const Demand& demand) {
  std::vector<std::string> parts;
  if (!demand.equal.empty()) parts.push_back(demand.equal);
  if (demand.low) parts.push_back(boundInWords(demand.subject, *demand.low, true));
  if (demand.high) parts.push_back(boundInWords(demand.subject, *demand.high, false));
  if (!demand.unequal.empty())
    parts.push_back((demand.unequal.size() == 1 ? "not " : "none of ") +
                    join(demand.unequal, ", "));
  for (const auto& other : demand.others) parts.push_back(other.first);
  return (demand.isRetested ? "still " : "") + join(parts, " and ");
}

std::string sentenceOf(const Demand& demand) {
  return demand.subject.empty() ? cellOf(demand) : demand.subject + " is " + cellOf(demand);
}

bool areApart(const std::string& a, const std::string& b) {
  const auto x = Decimal::parse(a);
  const auto y = Decimal::parse(b);
  if (x && y) return *x != *y;
  const auto textOf = [](std::string_view literal) {
    return trimTrailingSpaces(literal.substr(1, literal.size() - 2));
  };
  return (a.starts_with("DFH") && b.starts_with("DFH") && a != b) ||
         (a.starts_with('\'') && b.starts_with('\'') && textOf(a) != textOf(b));
}

bool contradict(const Demand& a, const Demand& b) {
  const auto liesBelow = [](const Demand& x, const Demand& y) {
    return (x.high && y.low &&
            (x.high->value == y.low->value ? !x.high->isIncluded || !y.low->isIncluded
                                           : x.high->value < y.low->value)) ||
           std::ranges::count(x.unequal, y.equal) > 0;
  };
  return a.isFixed && a.subject == b.subject &&
         (liesBelow(a, b) || liesBelow(b, a) || areApart(a.equal, b.equal));
}

std::optional<Demand> unionOf(const Demand& a, const Demand& b) {
  if (a.subject != b.subject || a.isRetested != b.isRetested) return std::nullopt;
  if (a.others != b.others) {
    Demand both = a;
    Demand rest = b;
    if (a.others.empty() || b.others.empty() || a.others.back().second != b.others.back().first)
      return std::nullopt;
    both.others.pop_back();
    rest.others.pop_back();
    return both == rest ? std::optional(both) : std::nullopt;
  }
  for (const auto& [first, second] : {std::pair(&a, &b), {&b, &a}}) {
    Demand both = *first;
    if (first->equal == second->equal && first->unequal == second->unequal && first->high &&
        second->low && first->high->value == second->low->value &&
        first->high->isIncluded != second->low->isIncluded) {
      both.high = second->high;
      return both;
    }
    if (!first->low && !first->high && first->equal.empty() && !second->equal.empty() &&
        std::erase(both.unequal, second->equal) != 0)
      return both;
  }
  return std::nullopt;
}

}  // namespace cobeq::report
