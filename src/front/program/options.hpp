// What a program's compiler options do to it and to its callees.
#pragma once

#include "context.hpp"

namespace cobeq::program {

/// Applies the options of its CBL and PROCESS lines. Before its data is declared.
void applyOptions(UnitContext& unit);

/// Once all units are lowered: marks those that a CALL of a literal may link statically, and those
/// whose data an option has given a layout that is not modelled.
void finishOptions(Program& program);

}  // namespace cobeq::program
