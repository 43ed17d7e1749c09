// Gets past a test of a flag that earlier statements have set to a constant, as when each of many
// checks can set one error flag. No term leads from the flag back to the checks.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

/// The MOVE of a constant that has decided the test which turns the sample away from the site.
program::InstructionId flagSetterOf(Runner& runner, const Sample& start, GoalId goal);

/// Changes the sample, a check at a time, so that no statement sets the flag as `setter` does.
void repairFlag(Scout& scout, const Sample& start, program::InstructionId setter);

}  // namespace cobeq::search
