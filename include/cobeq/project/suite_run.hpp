// The suites of a run, and the fixtures that `--rule` and `--fixture` select of them.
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

/// Ids, or lists of them with commas. With neither, all fixtures are chosen.
struct FixtureChoice {
  std::vector<std::string> rules;
  std::vector<std::string> fixtures;
};

/// Sets each `part`. Throws an InputError for an id that selects nothing.
void chooseFixtures(const FixtureChoice& choice, std::span<SuiteRun> runs);
/// `--rule R4 --fixture R1-in`.
std::string describeChoice(const FixtureChoice& choice);

}  // namespace cobeq::project
