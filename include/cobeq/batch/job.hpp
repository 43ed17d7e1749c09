// Starting a batch job, with its files, clock, PARM and SYSIN.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/base/process.hpp"

namespace cobeq::batch {

struct Job {
  std::string command;  ///< For /bin/sh, in the current folder.
  /// Each `JobFile::variable`, with the path of its file.
  std::vector<std::pair<std::string, std::filesystem::path>> files;
  std::string clock;  ///< As `$clock` has it.
  std::string parm;
  std::filesystem::path sysin = "/dev/null";
  std::filesystem::path display;  ///< Gets standard output. If empty, the result has that.
  TimeLimit limit{10000};
  std::function<bool()> goesOn;  ///< See ProcessSpec.
};

/// Throws an InputError if the shell cannot start the command. Threads may run jobs at once.
ProcessResult runJob(const Job& job);

/// The storage that JCL's PARM comes in: a halfword of length, and then text. None if the program
/// has no such parameter.
program::RegionId parmRegionOf(const analysis::Decision& decision);

/// What a process can show of a return code.
inline int exitStatusOf(int64_t returnCode) { return static_cast<int>(returnCode & 0xFF); }

}  // namespace cobeq::batch
