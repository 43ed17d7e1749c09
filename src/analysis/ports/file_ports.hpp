// How a decision uses each file, and the shape of its records.
#pragma once

#include "ports/shapes.hpp"

namespace cobeq::analysis {

/// Fills `ports.files` and each Wiring's `recordLayouts`.
void addFilePorts(const Decision& decision, const Store<program::InstructionId, bool>& reached,
                  Shaper& shaper, Ports& ports);

/// It puts records into its file, or takes them out.
bool changesFile(const program::Effect& effect);

}  // namespace cobeq::analysis
