#include "cobeq/solver/term_rules.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"

namespace cobeq::solver {
namespace {

Range corners(Operator op, RangeView a, RangeView b) {
  const Integer none;
  const std::array<Integer, 4> all{apply(op, a.low, b.low, none), apply(op, a.low, b.high, none),
                                   apply(op, a.high, b.low, none), apply(op, a.high, b.high, none)};
  const auto [low, high] = std::ranges::minmax_element(all);
  return {*low, *high};
}

Range remainders(RangeView a, RangeView b) {
  if (b.low == b.high && b.low > 0 && a.low.sign() * a.high.sign() >= 0 && a.high - a.low < b.low &&
      a.low / b.low == a.high / b.low) {
    return {a.low % b.low, a.high % b.low};
  }
  const Integer largest = std::max(b.magnitude() - 1, Integer());
  return {std::clamp(a.low, -largest, Integer()), std::clamp(a.high, Integer(), largest)};
}

bool mayBeZero(RangeView a) { return a.low.sign() * a.high.sign() <= 0; }
bool isSurelyZero(RangeView a) { return a.low.isZero() && a.high.isZero(); }

}  // namespace

Integer apply(Operator op, const Integer& a, const Integer& b, const Integer& c) {
  switch (op) {
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      return b.isZero() ? b : a / b;
    case Operator::Remainder:
      return b.isZero() ? b : a % b;
    case Operator::Concatenate:
      return a * c + b;
    case Operator::Choose:
      return a.isZero() ? c : b;
    case Operator::DayNumber:
      return dayNumberOfDate(a.toInt64()).value_or(0);
    case Operator::Equal:
      return a == b;
    case Operator::Less:
      return a < b;
    case Operator::And:
      return !a.isZero() && !b.isZero();
    default:
      return a.isZero();
  }
}

Range intervalOf(Operator op, RangeView a, RangeView b, RangeView c) {
  switch (op) {
    case Operator::Add:
      return {a.low + b.low, a.high + b.high};
    case Operator::Subtract:
      return {a.low - b.high, a.high - b.low};
    case Operator::Multiply:
      return corners(op, a, b);
    case Operator::Divide:
      if (!mayBeZero(b)) return corners(op, a, b);
      return {a.low >= 0 && b.low >= 0 ? Integer() : -a.magnitude(), a.magnitude()};
    case Operator::Remainder:
      return remainders(a, b);
    case Operator::Concatenate:
      return {a.low * c.low + b.low, a.high * c.low + b.high};
    case Operator::Choose:
      return {std::min(b.low, c.low), std::max(b.high, c.high)};
    case Operator::DayNumber:
      return {0, lastDayNumber};
    case Operator::Equal:
      return {0, a.low <= b.high && b.low <= a.high};
    case Operator::Less:
      return {a.high < b.low, a.low < b.high};
    case Operator::And:
      return {!mayBeZero(a) && !mayBeZero(b), !isSurelyZero(a) && !isSurelyZero(b)};
    default:
      return {isSurelyZero(a), mayBeZero(a)};
  }
}

}  // namespace cobeq::solver
