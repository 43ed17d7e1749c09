// The gates on coverage, which count one run's results and no earlier ones.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/project/suite_run.hpp"

namespace cobeq::report {

/// A least share of the rules, or of the boundaries, that the target must have passed.
struct CoverageGate {
  /// Those that have fixtures of a class, and for how many the target passed all of these.
  struct OfClass {
    size_t passed = 0;
    size_t inScope = 0;
  };

  bool isOfRules = true;
  Decimal leastPercent;
  size_t passed = 0;
  size_t inScope = 0;
  std::vector<std::string> missing;  ///< The others in scope, each with the reason.
  size_t forValidData = 0;       ///< Those that are out of scope by a proof that needs valid data.
  size_t ofExcludedClasses = 0;  ///< The rules or sides that only an excluded class showed.
  formats::ByClass<OfClass> classes;

  std::string name() const { return isOfRules ? "rule coverage" : "boundary coverage"; }
  bool isMet() const;
  /// One line, without its end.
  std::string summary() const;
  /// Likewise. Empty if no fixture has a class.
  std::string summaryByClass() const;
};

/// Each least share is a percentage as it was typed, or empty for no gate. Nothing is counted yet.
/// Throws an InputError for a bad percentage or a missing inventory.
std::vector<CoverageGate> gatesOf(std::string_view leastOfRules, std::string_view leastOfBoundaries,
                                  std::span<const project::SuiteRun> runs);

/// How many of their rules the suites can test at all, whatever a target answers.
struct SuiteCoverage {
  size_t rules = 0;
  size_t covered = 0;
  size_t unreachable = 0;
  size_t forValidData = 0;  ///< Those of `unreachable` whose proof needs it.
  size_t excluded = 0;

  size_t unreached() const { return rules - covered - unreachable - excluded; }
  void add(const SuiteCoverage& other);
  /// One line, without its end.
  std::string summary() const;
};

/// Adds to the gates. Nothing without an inventory that is as it was generated. The suite is
/// only borrowed from `run`, since it may be too large to copy.
std::optional<SuiteCoverage> countCoverage(project::SuiteRun& run, std::span<CoverageGate> gates);

}  // namespace cobeq::report
