// Decides which requests the decision's own tables answer, and makes those tables.
#pragma once

#include "ports/shapes.hpp"

namespace cobeq::analysis {

/// `ports.definitions` says what is known of the tables and files.
void addTables(const program::Program& program, Shaper& shaper, AddedFormats& formats,
               Ports& ports);

// cics_files.cpp
void addCicsFiles(const program::Program& program, const Shaper& shaper, Ports& ports);

}  // namespace cobeq::analysis
