// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include <span>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/ledger/update_suite.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/ownership.hpp"

namespace cobeq::commands {

struct GenerateOptions : ledger::UpdateOptions {
  project::SourceOptions source;
};

struct Generated {
  Outcome outcome;
  /// The outcome of the same call, if nothing changes before it. Nothing unless all holds.
  std::optional<Outcome> whenUpToDate;
  std::vector<project::SuiteRules> suites;  ///< One for each of the summary's `decisions`.
};

/// The requests one after another, in place of the sources of `options`.
Generated generate(std::span<const project::Request> requests, const GenerateOptions& options,
                   const Console& console);

/// Takes out of the summary each rule that counts with another decision, and says so in the text.
/// `suites` has one for each of its `decisions`, and then any that other shards generate.
void countRulesOnce(Outcome& outcome, std::span<const project::SuiteRules> suites);

}  // namespace cobeq::commands
