// `cobeq run`: holds a target to suites, and leaves the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct RunOptions {
  std::vector<std::filesystem::path> suites;
  /// The target is one of these two.
  std::string command;
  std::filesystem::path cobol;
  int jobs = 0;
  int timeoutSeconds = 10;
};

Outcome run(const RunOptions& options, const Console& console);

}  // namespace cobeq::commands
