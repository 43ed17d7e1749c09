// Failed fixtures, explained to a developer who has the terminal and not the COBOL before them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::report {

/// The text of a line of source; empty if it is not at hand.
using LineFinder = std::function<std::string(const std::string& file, uint32_t line)>;

/// Each with its condition, its input, both answers, and the COBOL's lines and arithmetic. Of mere
/// groups, only the first few are in full. `noun` is what they count.
std::string explainCauses(const project::LoadedSuite& loaded, const formats::Inventory& inventory,
                          std::span<const formats::Cause> causes, std::string_view noun);
/// Gives their conditions keys for fields, and values for constants.
void putInSuiteKeys(const formats::Suite& suite, const formats::Inventory& inventory,
                    std::span<formats::Cause> causes);

/// Likewise the failed results, grouped by their looks. Empty if none failed.
std::string explainFailures(const project::LoadedSuite& loaded, const formats::Evidence& evidence);

/// Each failure in full and by itself, by its fixture's id.
std::map<std::string, std::string> explainEachFailure(const project::LoadedSuite& loaded,
                                                      const formats::Evidence& evidence);
/// Likewise without files. `inventory` may be empty.
std::map<std::string, std::string> explainEachFailure(const formats::Suite& suite,
                                                      const formats::Inventory& inventory,
                                                      const formats::Evidence& evidence,
                                                      const LineFinder& findLine);

/// The inventory's rules alone, with `when` and `then` as the account of a failure words them.
formats::Inventory rulesInPlainWords(const formats::Suite& suite,
                                     const formats::Inventory& inventory);

}  // namespace cobeq::report
