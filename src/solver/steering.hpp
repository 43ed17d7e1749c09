// Moves one term into a range by working backward to its variables, with backtracking.
#pragma once

#include <functional>

#include "bounds.hpp"
#include "valuation.hpp"

namespace cobeq::solver {

/// Each step changes one operand and holds the others, and a variable is changed at most twice.
/// That is exact only for a tree, so `next` must judge the result.
class Steering {
 public:
  /// Goes on from a move. If it fails, the move is undone and another is tried.
  using Next = std::function<bool()>;

  Steering(Valuation& values, const Bounds& bounds, const Query& query)
      : values_(values), terms_(values.terms()), bounds_(bounds), query_(query) {}

  void allow(int steps) { steps_ = steps; }
  bool steer(TermId term, const Range& wanted, const Next& next);
  bool decide(TermId term, bool truth, const Next& next);
  /// Meets a comparison by bisecting on one variable, however often it occurs.
  bool bisect(TermId comparison, const Next& next);

 private:
  bool steerInto(TermId id, const Range& range, const Next& next);
  bool steerVariable(TermId id, const Range& range, const Next& next);
  bool steerSum(const Term& term, const Range& range, const Next& next);
  bool steerProduct(TermId id, const Range& range, const Next& next);
  bool steerQuotient(const Term& term, const Range& range, const Next& next);
  bool steerRemainder(const Term& term, const Range& range, const Next& next);
  bool steerResidue(TermId id, const Integer& modulus, const Range& residues, const Next& next);
  bool steerDigits(TermId id, const Range& range, const Next& next);
  bool steerOpaque(TermId id, const Range& range, const Next& next);
  bool compare(TermId left, TermId right, const Range& difference, const Next& next);
  bool inEitherOrder(const Term& term, const Next& first, const Next& second) const;

  Valuation& values_;
  const Terms& terms_;
  const Bounds& bounds_;
  const Query& query_;
  int steps_ = 0;
  int depth_ = 0;
};

}  // namespace cobeq::solver
