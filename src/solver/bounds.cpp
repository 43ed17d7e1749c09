#include "bounds.hpp"

#include <algorithm>

namespace cobeq::solver {

Bounds::Bound& Bounds::boundOf(TermId term) {
  return bounds_.try_emplace(term, Bound{{terms_[term].low, terms_[term].high}, {}}).first->second;
}

void Bounds::narrow(TermId term, const Range& range) {
  Bound& bound = boundOf(term);
  bound.range = bound.range & range;
}

void Bounds::require(TermId id, bool truth) {
  const Term& term = terms_[id];
  if (term.op == Operator::Not) return require(term.a, !truth);
  if (term.op == Operator::And && truth) {
    require(term.a);
    return require(term.b);
  }
  const bool compares = term.op == Operator::Equal || term.op == Operator::Less;
  const Term& a = terms_[compares ? term.a : id];
  const Term& b = terms_[compares ? term.b : id];
  if (!compares || (a.op != Operator::Constant && b.op != Operator::Constant)) {
    narrow(id, {truth, truth});
  } else if (term.op == Operator::Equal && truth) {
    narrow(term.a, {b.value, b.value});
  } else if (term.op == Operator::Equal) {
    boundOf(term.a).excluded.push_back(b.value);
  } else if (b.op == Operator::Constant) {
    narrow(term.a, truth ? Range{a.low, b.value - 1} : Range{b.value, a.high});
  } else {
    narrow(term.b, truth ? Range{a.value + 1, b.high} : Range{b.low, a.value});
  }
}

bool Bounds::isContradictory() const {
  return std::ranges::any_of(bounds_, [&](const auto& entry) {
    const Range& range = entry.second.range;
    return allowed(entry.first, range, range.low).empty();
  });
}

std::vector<Range> Bounds::allowed(TermId term, const Range& wanted, const Integer& near) const {
  constexpr size_t most = 3;
  const auto found = bounds_.find(term);
  Range rest = wanted & (found == bounds_.end() ? Range{terms_[term].low, terms_[term].high}
                                                : found->second.range);
  if (rest.isEmpty()) return {};
  if (found == bounds_.end() || found->second.excluded.empty()) return {rest};

  std::vector<Integer> holes;
  for (const Integer& value : found->second.excluded) {
    if (rest.contains(value)) holes.push_back(value);
  }
  std::ranges::sort(holes);
  std::vector<Range> parts;
  for (const Integer& hole : holes) {
    if (hole > rest.low) parts.push_back({rest.low, hole - 1});
    rest.low = hole + 1;
  }
  if (!rest.isEmpty()) parts.push_back(rest);
  std::ranges::stable_sort(parts, {}, [&](const Range& part) {
    return (std::clamp(near, part.low, part.high) - near).abs();
  });
  parts.resize(std::min(parts.size(), most));
  return parts;
}

}  // namespace cobeq::solver
