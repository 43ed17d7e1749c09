// Failures in words, for the tables of causes and of fixtures.
#pragma once

#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {

/// A difference in an amount. Its size has no sign.
struct Amount {
  Decimal size;
  formats::Difference difference;
};

/// Of size zero if no amount differs.
Amount largestIn(const formats::FixtureResult& result);

/// `expected 1,200.00, got 0.00`. Where only spaces differ, they are made visible.
Text valuesInWords(const formats::Difference& difference);
/// The same, after the output's name.
Text differenceInWords(const formats::Difference& difference);
/// Why there was no answer, and the first differences, the largest amount first. A line each.
Text faultsInWords(const formats::FixtureResult& result, size_t most);

std::vector<const Failure*> failuresOfCause(const Chapter& chapter, const formats::Cause& cause);
std::string anchorOfFailures(const Chapter& chapter, const formats::Cause& cause);

}  // namespace cobeq::report
