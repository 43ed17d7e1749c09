// `cobeq run`: holds a target to suites, and leaves the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/targets.hpp"
#include "cobeq/project/suite_run.hpp"

namespace cobeq::commands {

struct RunOptions {
  std::vector<std::filesystem::path> suites;
  TargetOptions target;
  project::FixtureChoice choice;
  std::string build;
  std::filesystem::path junit;
  /// Percentages as they were typed; empty for no gate.
  std::string leastRuleCoverage;
  std::string leastBoundaryCoverage;
};

Outcome run(const RunOptions& options, const Console& console);

}  // namespace cobeq::commands
