// Compares the source with what an earlier inventory has kept of it.
#pragma once

#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/moved_source.hpp"

namespace cobeq::ledger {

/// `now` is the skeleton of `decided`.
MovedSource movedSince(const formats::Inventory& earlier, const formats::Inventory& now,
                       const AppliedLedger& decided);

/// Says of each new or changed line that no fixture of `made` tests, why not.
void noteUntested(const AppliedLedger& decided, const project::Skeleton& made, MovedSource& moved);

}  // namespace cobeq::ledger
