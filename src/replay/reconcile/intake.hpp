// The first half of a reconciliation: each file's records into the spill, under their keys.
#pragma once

#include "groups.hpp"
#include "reconcile/reconcile_plan.hpp"
#include "reconcile/spill.hpp"

namespace cobeq::replay {

/// Adds the kept values of each record, or of an input its members as one JSON object. Bad records
/// go to `groups` instead, and their count is returned.
uint64_t takeIn(RecordReader& reader, Side side, const Handling& handling,
                const ReconcilePlan& plan, Spill& spill, GroupTally& groups);

}  // namespace cobeq::replay
