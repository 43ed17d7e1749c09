// How the C driver gets at the storage that it fills and watches.
#pragma once

#include <string>

#include "staging/areas.hpp"

namespace cobeq::harness::gnucobol {

/// Throws an InputError for a decision with more parameters than the driver can pass.
Areas reachableAreas(const analysis::Decision& decision);

/// Of the entry point, or of the outermost program around it.
std::string calledName(const analysis::Decision& decision);

/// The program is edited to ask for its inputs, once its own storage exists.
bool loadsItself(const analysis::Decision& decision, const Areas& areas);

/// Whether the item, or one in it, has OCCURS DEPENDING ON.
bool hasVaryingTable(const program::Program& program, program::ItemId id);

}  // namespace cobeq::harness::gnucobol
