// All that the report's first pages need of one decision, so that its suite need not be kept.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "cobeq/project/ownership.hpp"
#include "cobeq/report/text.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

/// What the first pages tell of a rule. Many rules have all of it in common.
struct RuleGroup {
  RuleTraits traits;
  Venue venue = Venue::Nowhere;
  bool hasAmendedFixtures = false;
  bool lacksFixture = false;         ///< It is untested, and no run can test it.
  std::vector<std::string> reasons;  ///< The gists of its verdict or of its gaps.
  std::string stop;                  ///< What stops the runs before such a rule, if that is known.
  std::string placeOfStop;
  std::vector<std::string> copybooks;  ///< The missing ones that cause the stop.

  auto members() {
    return std::tie(traits, venue, hasAmendedFixtures, lacksFixture, reasons, stop, placeOfStop,
                    copybooks);
  }
  auto operator<=>(const RuleGroup&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The first rows of a table, each as its cells.
struct FirstRows {
  std::vector<std::vector<Text>> rows;
  size_t count = 0;  ///< Of the whole table.

  auto members() { return std::tie(rows, count); }
};

/// The greatest difference in an amount.
struct Largest {
  std::string amount;  ///< Empty if no amount differs.
  Text account;        ///< The output, with both values or else the cause.

  bool isBelow(const Largest& other) const;
  auto members() { return std::tie(amount, account); }
};

/// What a decision's parallel runs come to.
struct Traffic {
  Text gate;  ///< Empty if there is no run.
  uint64_t compared = 0;
  bool meetsGate = false;
  bool coversMonthEnd = false;

  auto members() { return std::tie(gate, compared, meetsGate, coversMonthEnd); }
};

/// What a decision's fuzz run comes to, if that counts.
struct FreshInputs {
  uint64_t compared = 0;
  uint64_t different = 0;
  std::string build;  ///< Else the target.
  bool isBuildNamed = false;
  bool isOutdated = false;  ///< There is a run, but it is stale or unfinished.
  std::vector<std::string> classes;

  auto members() { return std::tie(compared, different, build, isBuildNamed, isOutdated, classes); }
};

FreshInputs freshInputsOf(const Dossier& dossier);

/// Its links are those of a report in which the decision is the first.
struct Summary {
  std::string decision;
  std::string program;  ///< The name of its source file.
  std::string part;     ///< Empty for a whole program.
  std::string target;
  std::string build;
  std::string signOff;  ///< Empty unless one is in force.
  bool hasStaleSignOff = false;
  bool hasFailed = false;  ///< It makes the exit status 1.
  Grounds grounds;
  Traffic traffic;
  FreshInputs freshInputs;

  project::SuiteRules rules;
  std::vector<RuleGroup> groups;
  std::vector<uint32_t> groupOfRule;
  std::vector<Text> exampleOfGroup;  ///< One of its rules in words, if it has reasons.
  size_t boundaries = 0;
  size_t boundariesExercised = 0;
  size_t boundariesPassed = 0;
  FixtureTotals fixtures;
  bool hasMutationScore = false;
  size_t mutantsCaught = 0;
  size_t mutantsMissed = 0;

  FirstRows changes;
  FirstRows causes;
  Largest largest;
  Largest largestOrdinary;  ///< Among the fixtures of that class.
  std::vector<Limit> limits;
  std::vector<std::string> warnings;
  size_t normalisations = 0;
  size_t assumptions = 0;
  size_t stubs = 0;

  /// These two say where its part of the report is, and are not packed.
  size_t number = 1;
  std::string page;  ///< If that is a file of its own: its path from the whole's.

  auto members() {
    return std::tie(decision, program, part, target, build, signOff, hasStaleSignOff, hasFailed,
                    grounds, traffic, freshInputs, rules, groups, groupOfRule, exampleOfGroup,
                    boundaries, boundariesExercised, boundariesPassed, fixtures, hasMutationScore,
                    mutantsCaught, mutantsMissed, changes, causes, largest, largestOrdinary, limits,
                    warnings, normalisations, assumptions, stubs);
  }
};

Summary summarise(const Assessment& assessment);

}  // namespace cobeq::report
