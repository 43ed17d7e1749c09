#include "domain/value_set.hpp"

#include <algorithm>

#include "cobeq/solver/term_rules.hpp"

namespace cobeq::prove {
namespace {

constexpr size_t mostParts = 16;
constexpr size_t mostPairs = 48;

void closeNarrowestGap(std::vector<Range>& parts) {
  const auto gap = [&](size_t at) { return parts[at].low - parts[at - 1].high; };
  size_t narrowest = 1;
  for (size_t at = 2; at < parts.size(); ++at) {
    if (gap(at) < gap(narrowest)) narrowest = at;
  }
  parts[narrowest - 1].high = parts[narrowest].high;
  parts.erase(parts.begin() + narrowest);
}

ValueSet calculate(Operator op, const ValueSet& a, const ValueSet& b, const ValueSet& c) {
  if (a.parts().size() * b.parts().size() > mostPairs) return calculate(op, a.hull(), b.hull(), c);
  std::vector<Range> parts;
  for (const Range& left : a.parts()) {
    for (const Range& right : b.parts()) {
      parts.push_back(
          solver::intervalOf(op, {left.low, left.high}, {right.low, right.high}, c.range()));
    }
  }
  return ValueSet(std::move(parts));
}

}  // namespace

ValueSet::ValueSet(const Integer& low, const Integer& high) {
  if (low <= high) parts_.push_back({low, high});
}

ValueSet::ValueSet(std::vector<Range> parts) : parts_(std::move(parts)) {
  if (parts_.size() < 2) return;
  std::ranges::sort(parts_, {}, &Range::low);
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

bool ValueSet::contains(const Integer& value) const {
  return std::ranges::any_of(
      parts_, [&](const Range& part) { return part.low <= value && value <= part.high; });
}

bool ValueSet::includes(const ValueSet& other) const {
  return std::ranges::all_of(other.parts_, [&](const Range& inner) {
    return std::ranges::any_of(parts_, [&](const Range& part) {
      return part.low <= inner.low && inner.high <= part.high;
    });
  });
}

ValueSet ValueSet::without(const Integer& value) const {
  std::vector<Range> parts;
  for (const Range& part : parts_) {
    if (part.low < value) parts.push_back({part.low, std::min(part.high, value - 1)});
    if (part.high > value) parts.push_back({std::max(part.low, value + 1), part.high});
  }
  return ValueSet(std::move(parts));
}

ValueSet operator|(const ValueSet& a, const ValueSet& b) {
  std::vector<Range> parts;
  parts.reserve(a.parts_.size() + b.parts_.size());
  parts.insert(parts.end(), a.parts_.begin(), a.parts_.end());
  parts.insert(parts.end(), b.parts_.begin(), b.parts_.end());
  return ValueSet(std::move(parts));
}

ValueSet operator&(const ValueSet& a, const ValueSet& b) {
  std::vector<Range> parts;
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
  if (a.isSingle() && b.isSingle() && c.isSingle()) {
    return ValueSet(solver::apply(op, a.low(), b.low(), c.low()));
  }
  // Where a gap between the intervals tells.
  if (op == Operator::Choose) return a.is(0) ? c : a.contains(0) ? b | c : b;
  if (op == Operator::Equal) return {0, !(a & b).isEmpty()};
  if (op == Operator::Divide && b.contains(0)) {
    return calculate(op, a, b.without(0), c) | ValueSet(0);
  }
  if (op < Operator::Choose) return calculate(op, a, b, c);
  const Range range = solver::intervalOf(op, a.range(), b.range(), c.range());
  return {range.low, range.high};
}

}  // namespace cobeq::prove
