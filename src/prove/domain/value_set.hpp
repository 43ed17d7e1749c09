// Sets of integers, as a few intervals. Every operation gives a superset of the true result.
#pragma once

#include <cstddef>
#include <vector>

#include "cobeq/base/integer.hpp"
#include "cobeq/solver/term.hpp"

namespace cobeq::prove {

using solver::Operator;
using solver::Range;

class ValueSet {
 public:
  ValueSet() = default;
  explicit ValueSet(const Integer& value) : parts_{{value, value}} {}
  ValueSet(const Integer& low, const Integer& high);
  /// In any order. The narrowest gaps are closed if there are too many.
  explicit ValueSet(std::vector<Range> parts);

  bool isEmpty() const { return parts_.empty(); }
  bool isSingle() const { return parts_.size() == 1 && low() == high(); }
  bool is(const Integer& value) const { return isSingle() && low() == value; }
  const Integer& low() const { return parts_.front().low; }
  const Integer& high() const { return parts_.back().high; }
  solver::RangeView range() const { return {low(), high()}; }
  Integer magnitude() const { return range().magnitude(); }
  const std::vector<Range>& parts() const { return parts_; }
  bool contains(const Integer& value) const;
  bool includes(const ValueSet& other) const;
  ValueSet hull() const { return {low(), high()}; }
  ValueSet without(const Integer& value) const;

  bool operator==(const ValueSet&) const = default;
  friend ValueSet operator|(const ValueSet& a, const ValueSet& b);
  friend ValueSet operator&(const ValueSet& a, const ValueSet& b);

 private:
  std::vector<Range> parts_;
};

/// What the solver's operator can give for operands from these sets, none of which is empty.
ValueSet apply(Operator op, const ValueSet& a, const ValueSet& b, const ValueSet& c);

}  // namespace cobeq::prove
