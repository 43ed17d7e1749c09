// `cobeq confirm`: holds suites to the legacy program, and leaves the evidence.
#pragma once

#include <filesystem>
#include <vector>

#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct ConfirmOptions {
  std::vector<std::filesystem::path> suites;
  bool strict = false;  ///< A skipped fixture fails the command.
  int jobs = 0;
  int timeoutSeconds = 5;  ///< Of processor time, for one fixture.
};

Outcome confirm(const ConfirmOptions& options, const Console& console);

}  // namespace cobeq::commands
