// What a copybook that was not found means for a decision.
#pragma once

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

/// Throws an InputError if a record that the caller passes is in such a copybook, or if every rule
/// needs one.
void refuseIfCopybookIsNeeded(const Decision& decision);

/// The instruction stands for code that was not found, which may perform any paragraph.
bool runsUnknownCode(const program::Program& program, program::InstructionId id);

}  // namespace cobeq::analysis
