// A decision's interface and rules as text for a terminal.
#pragma once

#include <cstddef>
#include <string>

#include "cobeq/project/load.hpp"

namespace cobeq::report {

std::string ruleTable(const project::Loaded& loaded, size_t width);

size_t technicalRulesOf(const analysis::Decision& decision);

}  // namespace cobeq::report
