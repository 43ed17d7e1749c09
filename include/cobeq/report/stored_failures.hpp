// The failures of a stored suite, explained with the lines of its source.
#pragma once

#include <map>
#include <string>

#include "cobeq/project/suites.hpp"

namespace cobeq::report {

/// The failed results, grouped by rule: the rule in words, the inputs, both values, the COBOL
/// lines and the arithmetic. Empty if none failed.
std::string explainFailures(const project::LoadedSuite& loaded, const formats::Evidence& evidence);
/// Likewise for each failed result by itself, by its fixture's id.
std::map<std::string, std::string> explainEachFailure(const project::LoadedSuite& loaded,
                                                      const formats::Evidence& evidence);

}  // namespace cobeq::report
