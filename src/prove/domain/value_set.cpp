#include "domain/value_set.hpp"

#include <algorithm>
#include <array>

namespace cobeq::prove {
namespace {

constexpr size_t mostParts = 16;
constexpr size_t mostPairs = 48;

void closeNarrowestGap(std::vector<Interval>& parts) {
  const auto gap = [&](size_t at) { return parts[at].low - parts[at - 1].high; };
  size_t narrowest = 1;
  for (size_t at = 2; at < parts.size(); ++at) {
    if (gap(at) < gap(narrowest)) narrowest = at;
  }
  parts[narrowest - 1].high = parts[narrowest].high;
  parts.erase(parts.begin() + narrowest);
}

Interval corners(Operator op, const Interval& a, const Interval& b) {
  const auto at = [op](const Integer& x, const Integer& y) { return solver::apply(op, x, y, {}); };
  const std::array all{at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)};
  const auto [low, high] = std::ranges::minmax_element(all);
  return {*low, *high};
}

Interval remainders(const Interval& a, const Interval& b) {
  if (b.low == b.high && b.low > 0 && a.low.sign() * a.high.sign() >= 0 &&
      a.low / b.low == a.high / b.low) {
    return {a.low % b.low, a.high % b.low};
  }
  const Integer largest = std::max(std::max(b.low.abs(), b.high.abs()) - 1, Integer());
  return {std::clamp(a.low, -largest, Integer()), std::clamp(a.high, Integer(), largest)};
}

void addResults(Operator op, const Interval& a, const Interval& b, std::vector<Interval>& out) {
  if (op == Operator::Add) {
    out.push_back({a.low + b.low, a.high + b.high});
  } else if (op == Operator::Subtract) {
    out.push_back({a.low - b.high, a.high - b.low});
  } else if (op == Operator::Remainder) {
    out.push_back(remainders(a, b));
  } else if (op == Operator::Multiply || b.low.sign() * b.high.sign() > 0) {
    out.push_back(corners(op, a, b));
  } else {
    out.push_back({0, 0});
    if (b.low < 0) out.push_back(corners(op, a, {b.low, -1}));
    if (b.high > 0) out.push_back(corners(op, a, {1, b.high}));
  }
}

ValueSet calculate(Operator op, const ValueSet& a, const ValueSet& b) {
  if (a.parts().size() * b.parts().size() > mostPairs) return calculate(op, a.hull(), b.hull());
  std::vector<Interval> parts;
  for (const Interval& left : a.parts()) {
    for (const Interval& right : b.parts()) addResults(op, left, right, parts);
  }
  return ValueSet(std::move(parts));
}

}  // namespace

ValueSet::ValueSet(const Integer& low, const Integer& high) {
  if (low <= high) parts_.push_back({low, high});
}

ValueSet::ValueSet(std::vector<Interval> parts) : parts_(std::move(parts)) {
  if (parts_.size() < 2) return;
  std::ranges::sort(parts_, {}, &Interval::low);
  size_t last = 0;
  for (size_t at = 1; at < parts_.size(); ++at) {
    if (parts_[at].low <= parts_[last].high + 1) {
      parts_[last].high = std::max(parts_[last].high, parts_[at].high);
    } else if (++last != at) {
      parts_[last] = parts_[at];
    }
  }
  parts_.resize(last + 1);
  while (parts_.size() > mostParts) closeNarrowestGap(parts_);
}

Integer ValueSet::magnitude() const { return std::max(low().abs(), high().abs()); }

bool ValueSet::contains(const Integer& value) const {
  return std::ranges::any_of(
      parts_, [&](const Interval& part) { return part.low <= value && value <= part.high; });
}

bool ValueSet::includes(const ValueSet& other) const {
  return std::ranges::all_of(other.parts_, [&](const Interval& inner) {
    return std::ranges::any_of(parts_, [&](const Interval& part) {
      return part.low <= inner.low && inner.high <= part.high;
    });
  });
}

ValueSet ValueSet::without(const Integer& value) const {
  std::vector<Interval> parts;
  for (const Interval& part : parts_) {
    if (part.low < value) parts.push_back({part.low, std::min(part.high, value - 1)});
    if (part.high > value) parts.push_back({std::max(part.low, value + 1), part.high});
  }
  return ValueSet(std::move(parts));
}

ValueSet operator|(const ValueSet& a, const ValueSet& b) {
  std::vector<Interval> parts;
  parts.reserve(a.parts_.size() + b.parts_.size());
  parts.insert(parts.end(), a.parts_.begin(), a.parts_.end());
  parts.insert(parts.end(), b.parts_.begin(), b.parts_.end());
  return ValueSet(std::move(parts));
}

ValueSet operator&(const ValueSet& a, const ValueSet& b) {
  std::vector<Interval> parts;
  auto left = a.parts_.begin();
  auto right = b.parts_.begin();
  while (left != a.parts_.end() && right != b.parts_.end()) {
    const Integer& low = std::max(left->low, right->low);
    const Integer& high = std::min(left->high, right->high);
    if (low <= high) parts.push_back({low, high});
    ++(left->high < right->high ? left : right);
  }
  return ValueSet(std::move(parts));
}

ValueSet apply(Operator op, const ValueSet& a, const ValueSet& b, const ValueSet& c) {
  switch (op) {
    case Operator::Concatenate:
      return calculate(Operator::Add, calculate(Operator::Multiply, a, c), b);
    case Operator::Choose:
      return a.is(0) ? c : a.contains(0) ? b | c : b;
    case Operator::Equal:
      return {a.isSingle() && a == b, !(a & b).isEmpty()};
    case Operator::Less:
      return {a.high() < b.low(), a.low() < b.high()};
    case Operator::And:
      return {!a.contains(0) && !b.contains(0), !a.is(0) && !b.is(0)};
    case Operator::Not:
      return {a.is(0), a.contains(0)};
    default:
      return calculate(op, a, b);
  }
}

}  // namespace cobeq::prove
