// A decision's interface and rules as text for a terminal.
#pragma once

#include <cstddef>
#include <string>

#include "cobeq/app/commands/load.hpp"

namespace cobeq::commands {

std::string ruleTable(const Loaded& loaded, size_t width);

size_t technicalRulesOf(const analysis::Decision& decision);

}  // namespace cobeq::commands
