// Takes fixtures out of scope. The search knows nothing of excluded classes: it is handed their
// fixtures like any others, and what it then has of those classes is retired.
#pragma once

#include <string>

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

formats::RetiredFixture retiredBy(const Entry& entry, formats::Fixture fixture, std::string rule);

/// Moves the fixtures of the excluded classes to `excluded`, and says in the inventory which rules
/// and sides only those showed.
void retireClasses(const AppliedLedger& decided, project::Skeleton& made);

/// The inventory much as it was before that, so that a search pursues again what a fixture of an
/// excluded class no longer meets.
formats::Inventory withExcludedClasses(const project::Skeleton& earlier);

}  // namespace cobeq::ledger
