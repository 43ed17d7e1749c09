// Failed fixtures, explained to a developer who has the terminal and not the COBOL before them.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/inventory.hpp"

namespace cobeq::report {

/// The text of a line of source; empty if it is not at hand.
using LineFinder = std::function<std::string(const std::string& file, uint32_t line)>;

/// Grouped by the rule most likely at fault, with the first few in full. `inventory` may be empty.
std::string explainFailures(const suite::Suite& suite, const suite::Inventory& inventory,
                            const suite::Evidence& evidence, const LineFinder& findLine);

/// Each failure in full and by itself, by its fixture's id.
std::map<std::string, std::string> explainEachFailure(const suite::Suite& suite,
                                                      const suite::Inventory& inventory,
                                                      const suite::Evidence& evidence,
                                                      const LineFinder& findLine);

/// The inventory's rules alone, with `when` and `then` as the account of a failure words them.
suite::Inventory rulesInPlainWords(const suite::Suite& suite, const suite::Inventory& inventory);

}  // namespace cobeq::report
