// What a query's comparisons with constants say of single terms.
#pragma once

#include <map>
#include <vector>

#include "cobeq/solver/plain_values.hpp"

namespace cobeq::solver {

class Bounds {
 public:
  explicit Bounds(const Terms& terms) : terms_(terms) {}

  void require(TermId term, bool truth = true);
  /// The requirements cannot all hold.
  bool isContradictory() const;
  /// The few parts of `wanted` nearest to `near` in which `term` breaks no requirement.
  std::vector<Range> allowed(TermId term, const Range& wanted, const Integer& near) const;

 private:
  struct Bound {
    Range range;
    std::vector<Integer> excluded;
  };
  Bound& boundOf(TermId term);
  void narrow(TermId term, const Range& range);

  const Terms& terms_;
  std::map<TermId, Bound> bounds_;
};

}  // namespace cobeq::solver
