// The assessments of many suites, where one that cannot be read costs only itself.
#pragma once

#include <vector>

#include "cobeq/commands/report.hpp"

namespace cobeq::commands {

struct AssessedEstate {
  std::vector<report::Assessment> decisions;
  /// The suites that could not be read, and the programs that an OUT folder has no suite for.
  std::vector<report::LeftOut> leftOut;
  bool hasBadInput = false;
};

/// Throws an InputError if no suite can be read.
AssessedEstate assessEstate(const ReportOptions& options, const Console& console);

}  // namespace cobeq::commands
