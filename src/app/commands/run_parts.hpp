// The steps of `cobeq run`: choosing fixtures, asking the target, and the gates.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/app/commands/run.hpp"
#include "cobeq/app/commands/suites.hpp"
#include "cobeq/base/decimal.hpp"

namespace cobeq::commands {

/// One suite's share of a run.
struct SuiteRun {
  LoadedSuite whole;
  std::optional<formats::Inventory> inventory;
  std::optional<formats::Suite> part;  ///< With the chosen fixtures only, if those are not all.
  formats::Evidence evidence;
  formats::SourceState source;

  const formats::Suite& chosen() const { return part ? *part : whole.suite; }
  /// Its earlier evidence stays.
  bool isLeftOut() const { return part && part->fixtures.empty(); }
};

/// Sets each `part`. Throws an InputError for an id that selects nothing.
void chooseFixtures(const RunOptions& options, std::span<SuiteRun> runs);
/// `--rule R4 --fixture R1-in`.
std::string describeChoice(const RunOptions& options);

/// Sets the `evidence` of each that is not left out.
void askTarget(const TargetOptions& options, std::span<SuiteRun> runs, const Console& console);

/// A least share of the rules, or of the boundaries, that the target must have passed.
struct CoverageGate {
  bool isOfRules = true;
  Decimal leastPercent;
  size_t passed = 0;
  size_t inScope = 0;
  std::vector<std::string> missing;  ///< The others in scope, each with the reason.
  size_t forValidData = 0;  ///< Those that are out of scope by a proof that needs valid data.

  std::string name() const { return isOfRules ? "rule coverage" : "boundary coverage"; }
  bool isMet() const;
  /// One line, without its end.
  std::string summary() const;
};

/// Nothing is counted yet. Throws an InputError for a bad percentage or a missing inventory.
std::vector<CoverageGate> gatesOf(const RunOptions& options, std::span<const SuiteRun> runs);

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

/// Adds to the gates. Nothing without an inventory that is as it was generated.
std::optional<SuiteCoverage> countCoverage(const SuiteRun& run, std::span<CoverageGate> gates);

}  // namespace cobeq::commands
