// `cobeq amend`, `exclude`, `triage` and their kin, which add an entry to the ledger.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/ledger/record_entry.hpp"

namespace cobeq::commands {

Outcome record(const ledger::Proposal& proposal, const Console& console);

/// Records the proposal if it names a group, a category or an owner. Else it lists the groups, and
/// holds if the gate is met.
Outcome triage(const ledger::Proposal& proposal, const Console& console);

}  // namespace cobeq::commands
