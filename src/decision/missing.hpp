// Whether a copybook that was not found leaves a decision anything to do.
#pragma once

#include "cobeq/decision/decision.hpp"

namespace cobeq::decision {

/// Throws an InputError if a record that the caller passes is in such a copybook, or if every rule
/// needs one.
void refuseIfCopybookIsNeeded(const Decision& decision);

}  // namespace cobeq::decision
