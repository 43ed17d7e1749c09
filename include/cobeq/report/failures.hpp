// Failed fixtures, explained to a developer who has the terminal and not the COBOL before them.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/inventory.hpp"

namespace cobeq::report {

/// The text of a line of source; empty if it is not at hand.
using LineFinder = std::function<std::string(const std::string& file, uint32_t line)>;

/// Grouped by rule, with the first few of each in full. `rules` may be empty.
std::string explainFailures(const suite::Suite& suite, std::span<const suite::InventoryRule> rules,
                            const suite::Evidence& evidence, const LineFinder& findLine);

}  // namespace cobeq::report
