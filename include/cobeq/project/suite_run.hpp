// The suites of a run, and the fixtures that `--rule`, `--fixture` and `--class` select of them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/project/suites.hpp"

namespace cobeq::project {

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

struct FixtureChoice {
  /// Ids, or lists of them with commas. With neither, all fixtures are chosen.
  std::vector<std::string> rules;
  std::vector<std::string> fixtures;
  std::vector<std::string> classes;  ///< If there are any, only those of them stay chosen.
};

/// Sets each `part`. Throws an InputError for an id that selects nothing, if the classes leave no
/// fixture, or if a suite has no classes to choose by.
void chooseFixtures(const FixtureChoice& choice, std::span<SuiteRun> runs);
/// `--rule R4 --fixture R1-in`.
std::string describeChoice(const FixtureChoice& choice);

}  // namespace cobeq::project
