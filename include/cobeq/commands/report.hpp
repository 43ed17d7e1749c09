// `cobeq report`: a verdict for each rule, from the inventory and the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct ReportOptions {
  std::vector<std::filesystem::path> suites;
  std::string format;            ///< `markdown` or `json`; if empty, `output`'s name decides.
  std::filesystem::path output;  ///< Empty for standard output.
};

Outcome report(const ReportOptions& options, const Console& console);

}  // namespace cobeq::commands
