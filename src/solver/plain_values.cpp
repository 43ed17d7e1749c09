#include "cobeq/solver/plain_values.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"

namespace cobeq::solver {
namespace {

/// The first date of the calendar at or after YYYYMMDD, which need not be one.
std::optional<int64_t> dateFrom(int64_t date) {
  for (date = std::max<int64_t>(date, 16010101); date <= 99991231;) {
    if (dayNumberOfDate(date)) return date;
    const int64_t month = date / 100 % 100;
    if (month == 0 || month > 12) {
      date = (date / 10000 + (month == 0 ? 0 : 1)) * 10000 + 101;
    } else {
      date = date % 100 == 0 ? date + 1 : (date / 100 + 1) * 100 + 1;
    }
  }
  return std::nullopt;
}

std::vector<Integer> characters(std::string_view alphabet, const Range& range,
                                const Integer& edge) {
  constexpr size_t wanted = 6;
  std::vector<Integer> values;
  // A character of the edge's own kind comes first: a digit stays a digit.
  if (alphabet.find(static_cast<char>(edge.toInt64())) < 36) values.push_back(edge);
  for (const unsigned char byte : alphabet) {
    if (values.size() < wanted && range.contains(byte)) values.emplace_back(byte);
  }
  if (values.empty() && range.high - range.low < 2) values.push_back(edge);
  return values;
}

}  // namespace

Integer roundest(const Range& range, const Integer& near) {
  Integer start = std::clamp(near, range.low, range.high);
  for (int zeros = std::max(range.low.digitCount(), range.high.digitCount()); zeros >= 0; --zeros) {
    const Integer& unit = Integer::powerOfTen(zeros);
    Integer below = floorDivide(start, unit) * unit;
    Integer above = below + unit;
    const bool belowFits = !below.isZero() && range.contains(below);
    const bool aboveFits = !above.isZero() && range.contains(above);
    if (belowFits && (!aboveFits || start - below <= above - start)) return below;
    if (aboveFits) return above;
  }
  return start;
}

std::optional<Integer> nearestDate(const Range& range, const Integer& near) {
  if (range.isEmpty()) return std::nullopt;
  const int64_t start = std::clamp(near, range.low, range.high).toInt64();
  const auto after = dateFrom(start);
  if (after && range.contains(*after)) return *after;
  const int64_t day = after ? dayNumberOfDate(*after).value_or(1) - 1 : lastDayNumber;
  if (day >= 1 && range.contains(dateOfDayNumber(day))) return dateOfDayNumber(day);
  return std::nullopt;
}

bool isOddCharacter(const Variable& variable, const Integer& value) {
  return variable.sort == Sort::Character &&
         variable.alphabet.find(static_cast<char>(value.toInt64())) == std::string_view::npos;
}

std::vector<Integer> plainValues(const Variable& variable, const Range& range,
                                 const Integer& current, bool validDates) {
  const Integer edge = std::clamp(current, range.low, range.high);
  if (variable.sort == Sort::Character) return characters(variable.alphabet, range, edge);
  std::vector<Integer> values;
  const auto offer = [&](const std::optional<Integer>& value) {
    if (value && std::ranges::find(values, *value) == values.end()) values.push_back(*value);
  };
  if (variable.sort == Sort::Date) {
    offer(nearestDate(range, current));
    if (!validDates) offer(edge);
    return values;
  }
  const Integer reach = edge.abs() / 2;
  offer(roundest(range & Range{edge - reach, edge + reach}, edge));
  offer(edge);
  offer(roundest(range & Range{edge - 4 * reach - 9, edge + 4 * reach + 9},
                 edge > current ? range.high : range.low));
  return values;
}

}  // namespace cobeq::solver
