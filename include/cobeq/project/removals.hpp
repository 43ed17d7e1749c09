// What the configuration takes out of a decision's interface, and the rules that this concerns.
#pragma once

#include "cobeq/project/load.hpp"

namespace cobeq::project {

/// Sets the inventory's `removedInputs` and `removedOutputs`, and what its rules set of those.
void recordRemovals(const Loaded& loaded, formats::Inventory& inventory);

/// Sets only the two lists.
void recordRemovedNames(const formats::DecisionConfiguration& wanted,
                        formats::Inventory& inventory);

}  // namespace cobeq::project
