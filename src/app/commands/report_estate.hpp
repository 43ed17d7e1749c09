// The assessments of many suites, where one that cannot be read costs only itself.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cobeq/app/commands/report.hpp"

namespace cobeq::commands {

struct AssessedEstate {
  std::vector<report::Assessment> decisions;
  /// The suites that could not be read, and the programs that an OUT folder has no suite for.
  std::vector<report::LeftOut> leftOut;
  bool hasBadInput = false;
};

/// Where the report on each suite goes; none if one file has them all.
std::vector<std::filesystem::path> pagesOf(const ReportOptions& options, const std::string& format,
                                           std::span<const std::filesystem::path> files);

/// `onEach` gets a file's place and its assessment, on any thread. Throws an InputError if no suite
/// can be read.
AssessedEstate assessEstate(std::span<const std::filesystem::path> files,
                            const ReportOptions& options,
                            const std::function<void(size_t, report::Assessment&)>& onEach,
                            const Console& console);

}  // namespace cobeq::commands
