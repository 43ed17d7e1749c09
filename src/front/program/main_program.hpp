// Whether a program is run as a main program or is called, which its source does not say.
#pragma once

#include "context.hpp"

namespace cobeq::program {

/// Sets the unit's `standing` and `isInDoubt`. After its data is declared.
void findStanding(UnitContext& unit);

}  // namespace cobeq::program
