// `cobeq confirm`: holds suites to the legacy program, and leaves the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct ConfirmOptions {
  std::vector<std::filesystem::path> suites;
  bool strict = false;  ///< A skipped fixture fails the command.
  int jobs = 0;
  int timeoutSeconds = 5;                      ///< Of processor time, for one fixture.
  std::vector<std::filesystem::path> results;  ///< Of mainframe kits, in place of GnuCOBOL.
  std::string command;                         ///< Likewise: a driver of the user's own.
  bool isMainframe = false;                    ///< The user says that `command` runs on one.
};

Outcome confirm(const ConfirmOptions& options, const Console& console);

}  // namespace cobeq::commands
