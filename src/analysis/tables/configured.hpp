// What the program and the configuration say of tables and files.
#pragma once

#include "cobeq/analysis/ports.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::analysis {

/// None unless the decision keeps state. Throws an InputError for a file that cannot be read.
Definitions definitionsOf(const program::Program& program,
                          const formats::DecisionConfiguration& wanted);

/// Throws an InputError for a key of the configuration that the decision's tables do not have.
void checkKeys(const Ports& ports, const formats::DecisionConfiguration& wanted);

}  // namespace cobeq::analysis
