// `cobeq run`: holds a target to suites, and leaves the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct RunOptions {
  std::vector<std::filesystem::path> suites;
  std::string command;
  int timeoutSeconds = 10;
};

Outcome run(const RunOptions& options, const Console& console);

}  // namespace cobeq::commands
