// `cobeq amend`, `exclude`, `triage` and their kin, which add an entry to the ledger.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/record_entry.hpp"

namespace cobeq::commands {

Outcome record(const Proposal& proposal, const Console& console);

/// Records the proposal if it names a group, a category or an owner. Else it lists the groups, and
/// holds if the gate is met.
Outcome triage(const Proposal& proposal, const Console& console);

}  // namespace cobeq::commands
