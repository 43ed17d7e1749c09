// Undoing what a withdrawn amendment or exclusion did to the fixtures.
#pragma once

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

/// `earlier` without the fixtures that the entry which `ledger` last withdraws has added, and with
/// those that it has superseded. Their answers are yet to be checked.
project::Skeleton withEntryUndone(const Ledger& ledger, project::Skeleton earlier);

/// With its last withdrawal, `ledger` amends and excludes just what it did before the entry that
/// is withdrawn. So the fixtures of that time need no search.
bool returnsToEarlierState(const Ledger& ledger);

}  // namespace cobeq::ledger
