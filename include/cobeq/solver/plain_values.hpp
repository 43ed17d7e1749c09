// Choosing, in a range, the values that a person would write.
#pragma once

#include <optional>
#include <vector>

#include "cobeq/solver/term.hpp"

namespace cobeq::solver {

/// The number with the fewest significant digits in a range that is not empty; of several, the
/// nearest to `near`. Zero only if nothing else is there.
Integer roundest(const Range& range, const Integer& near);

/// The date of the calendar in `range` that is nearest to `near`, as YYYYMMDD.
std::optional<Integer> nearestDate(const Range& range, const Integer& near);

bool isOddCharacter(const Variable& variable, const Integer& value);

/// A few values for a variable that must move from `current` into `range`, the plainest first.
std::vector<Integer> plainValues(const Variable& variable, const Range& range,
                                 const Integer& current, bool validDates);

}  // namespace cobeq::solver
