// Code under construction. Its integers are terms over the steps that read something, so constants
// fold and ranges settle tests. A term becomes steps only when a step needs it.
#pragma once

#include <vector>

#include "cobeq/core/numbers.hpp"

namespace cobeq::core {

/// Thrown where no step can say what the instruction does.
struct Inexpressible {};

class Builder {
 public:
  StepId add(Step step) { return code_.steps.add(std::move(step)); }
  /// Adds a step that yields an integer within that range.
  Tracked yield(Step step, const Integer& low = 0, const Integer& high = 1);
  StepId stepOf(const Tracked& value);
  /// None for a truth that always holds.
  StepId conditionOf(const Tracked& truth);
  void hook(Hook::Kind kind, const Tracked& value, program::PlaceId place = {},
            const Tracked& shift = {});

  storage::UnitRange rangeOf(const Tracked& value) const;
  /// The most digits that it can have.
  int digitsOf(const Tracked& value) const;

  Code finish(StepId result = {});

 private:
  StepId stepOf(solver::TermId id);

  Code code_;
  solver::Terms terms_;
  std::vector<StepId> stepOfTerm_;
};

}  // namespace cobeq::core
