// The chosen inputs as fixtures, and all that the search learned as the inventory's account.
#pragma once

#include <set>

#include "cobeq/formats/inventory.hpp"
#include "emit/provenance.hpp"
#include "emit/selection.hpp"

namespace cobeq::search {

/// What a fixture's `goals` has for it; nothing for a side, which `boundaries` has, or a hazard.
std::string keyOf(const Goal& goal);

/// A choice, run once more for the record.
struct Written {
  formats::Fixture fixture;
  std::vector<Duty> duties;
  std::vector<analysis::RuleId> rules;  ///< For each duty, the rule that fires at its site.
  const formats::Fixture* kept = nullptr;
  std::string stem;  ///< Of its id, if it has no duty.
};

/// In source order. Every expected value comes from a concrete run of the model.
std::vector<Written> writeFixtures(const Context& context, Crew& crew,
                                   const std::vector<Choice>& choices,
                                   const std::set<std::string>& takenIds);

/// Gives the fixtures their boundaries, and the inventory its statuses, boundaries and findings.
void writeAccount(const Context& context, Runner& runner, const Pool& pool,
                  std::vector<Written>& fixtures, formats::Suite& suite,
                  formats::Inventory& inventory);

/// Adds a finding for each property of the configuration.
void writeProperties(Runner& runner, const Pool& pool, const std::vector<Choice>& choices,
                     formats::Inventory& inventory);

}  // namespace cobeq::search
