// The configuration's conditions on the inputs. Faults are InputErrors at the configuration's
// place.
#pragma once

#include "context.hpp"

namespace cobeq::program {

/// Adds its tokens to those of `file`.
void parseAssumption(source::Sources& sources, syntax::SourceFile& file,
                     WrittenAssumption& assumption);

/// Lowers those of the bundle, with the names of `unit`, after all other instructions.
void lowerAssumptions(UnitContext& unit);

}  // namespace cobeq::program
