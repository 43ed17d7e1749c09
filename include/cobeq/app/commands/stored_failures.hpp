// The failures of a stored suite, explained with the lines of its source.
#pragma once

#include <map>
#include <string>

#include "cobeq/app/commands/suites.hpp"

namespace cobeq::commands {

/// The failed results, grouped by rule: the rule in words, the inputs, both values, the COBOL
/// lines and the arithmetic. Empty if none failed.
std::string explainFailures(const LoadedSuite& loaded, const formats::Evidence& evidence);
/// Likewise for each failed result by itself, by its fixture's id.
std::map<std::string, std::string> explainEachFailure(const LoadedSuite& loaded,
                                                      const formats::Evidence& evidence);

}  // namespace cobeq::commands
