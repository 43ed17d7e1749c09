// What the configuration takes out of a decision's interface, and the rules that this concerns.
#pragma once

#include "cobeq/app/commands/load.hpp"
#include "cobeq/app/commands/suites.hpp"

namespace cobeq::commands {

/// Sets the inventory's `removedInputs` and `removedOutputs`, and what its rules set of those.
void recordRemovals(const Loaded& loaded, formats::Inventory& inventory);

/// An inventory may be older than that record. Then its configuration and source still tell.
void recoverRemovals(const LoadedSuite& stored, formats::Inventory& inventory);

}  // namespace cobeq::commands
