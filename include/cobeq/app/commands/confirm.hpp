// `cobeq confirm`: holds suites to the legacy program, and leaves the evidence.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/harness/compiler.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

struct ConfirmOptions {
  std::vector<std::filesystem::path> suites;
  bool strict = false;  ///< A skipped fixture fails the command.
  int jobs = 0;
  int timeoutSeconds = 5;                      ///< Of processor time, for one fixture.
  std::vector<std::filesystem::path> results;  ///< Of mainframe kits, in place of GnuCOBOL.
  std::string command;                         ///< Likewise: a driver of the user's own.
  bool isMainframe = false;                    ///< The user says that `command` runs on one.

  bool isElsewhere() const { return !results.empty() || !command.empty() || isMainframe; }
};

Outcome confirm(const ConfirmOptions& options, const Console& console);

// Its steps under GnuCOBOL, for a caller that spreads the suites over processes.

struct Confirmed {
  ExitStatus status = ExitStatus::Holds;  ///< `BadInput` if the suite could not be checked.
  formats::Tally tally;
  std::string failures;      ///< Each one explained.
  std::string text;          ///< The counts and the notes.
  project::Request request;  ///< How its source was read.
  bool isRefused = false;    ///< It could not be checked since cobc does not take its source.
};

/// Warns if it is not the release that cobeq models.
harness::gnucobol::Compiler compilerToConfirmWith(const Console& console);
/// Bad input is diagnosed, and not thrown.
Confirmed confirmOne(const std::filesystem::path& suiteFile,
                     const harness::gnucobol::Compiler& compiler, const ConfirmOptions& options,
                     const Console& console);
Outcome sumUp(std::span<const Confirmed> all, const ConfirmOptions& options,
              const Console& console);

}  // namespace cobeq::commands
