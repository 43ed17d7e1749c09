// A formula's sum, spelled out.
#pragma once

#include "cobeq/solver/formulas.hpp"

namespace cobeq::solver {

struct Formulas::Linear {
  using Part = std::pair<FormulaId, Integer>;

  Integer constant;
  std::vector<Part> parts;  ///< `formulaOf` puts them in order, and adds up those of one atom.

  void add(const Linear& other, const Integer& factor) {
    constant += other.constant * factor;
    for (const auto& [atom, own] : other.parts) parts.emplace_back(atom, own * factor);
  }
};

inline Integer commonFactor(Integer a, Integer b) {
  while (!b.isZero()) a = std::exchange(b, a % b);
  return a.abs();
}

inline Range scaled(const Range& range, const Integer& factor, const Integer& constant = {}) {
  const Integer one = range.low * factor + constant;
  const Integer other = range.high * factor + constant;
  return factor < 0 ? Range{other, one} : Range{one, other};
}

inline Range hullOf(const Range& a, const Range& b) {
  if (a.isEmpty() || b.isEmpty()) return a.isEmpty() ? b : a;
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

inline Range floorOf(const Range& range, const Integer& divisor) {
  return {floorDivide(range.low, divisor), floorDivide(range.high, divisor)};
}

Range productOf(const Range& a, const Range& b);

}  // namespace cobeq::solver
