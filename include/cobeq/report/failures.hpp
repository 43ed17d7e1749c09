// Failed fixtures, explained to a developer who has the terminal and not the COBOL before them.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"

namespace cobeq::report {

/// The text of a line of source; empty if it is not at hand.
using LineFinder = std::function<std::string(const std::string& file, uint32_t line)>;

/// Grouped by the rule most likely at fault, with the first few in full. `inventory` may be empty.
std::string explainFailures(const formats::Suite& suite, const formats::Inventory& inventory,
                            const formats::Evidence& evidence, const LineFinder& findLine);

/// Each failure in full and by itself, by its fixture's id.
std::map<std::string, std::string> explainEachFailure(const formats::Suite& suite,
                                                      const formats::Inventory& inventory,
                                                      const formats::Evidence& evidence,
                                                      const LineFinder& findLine);

/// The inventory's rules alone, with `when` and `then` as the account of a failure words them.
formats::Inventory rulesInPlainWords(const formats::Suite& suite,
                                     const formats::Inventory& inventory);

}  // namespace cobeq::report
