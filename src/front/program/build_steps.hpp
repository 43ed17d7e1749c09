// The steps of building a Program that come before and after declaring and lowering its units.
#pragma once

#include "context.hpp"

namespace cobeq::program {

// assumptions.cpp
/// Adds its tokens to those of `file`.
void parseAssumption(source::Sources& sources, syntax::SourceFile& file,
                     WrittenAssumption& assumption);
/// Lowers those of the bundle, with the names of `unit`, after all other instructions.
void lowerAssumptions(UnitContext& unit);

// options.cpp
/// Applies the options of its CBL and PROCESS lines. Before its data is declared.
void applyOptions(UnitContext& unit);
/// Once all units are lowered: marks those that a CALL of a literal may link statically, and those
/// whose data an option has given a layout that is not modelled.
void finishOptions(Program& program);

// main_program.cpp
/// Sets the unit's `standing` and `isInDoubt`. After its data is declared.
void findStanding(UnitContext& unit);

// requests/pointees.cpp
/// Once all units are lowered: gives each request parameters for what its pointers lead to.
void sendPointees(Context& context);

}  // namespace cobeq::program
