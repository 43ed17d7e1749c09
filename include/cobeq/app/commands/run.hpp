// `cobeq run`: holds a target to suites, and leaves the evidence.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/suite_run.hpp"

namespace cobeq::commands {

/// The implementation under test, as a command line names it.
struct TargetOptions {
  /// The target is one of these five.
  std::string command;
  std::string url;
  std::vector<std::filesystem::path> results;  ///< Files, or folders of them.
  std::filesystem::path cobol;
  std::string batch;

  std::string database;  ///< The environment variable that has an ODBC connection string.
  std::vector<std::string> headers;  ///< Each is NAME=VARIABLE, of the environment.
  std::filesystem::path caFile;
  bool trustsIds = false;  ///< A result need not say what inputs it was made from.
  int jobs = 0;
  int timeoutSeconds = 10;
  bool seeksNoCauses = false;
  std::optional<int> causeRequests;  ///< The most that the search for causes makes, for each suite.
};

inline constexpr int defaultCauseRequests = 10'000;
inline constexpr int defaultRuns = 20'000;
/// Each request to a batch job starts a process.
inline constexpr int defaultCauseRequestsOfBatch = 500;
inline constexpr int defaultRunsOfBatch = 200;

/// Throws an InputError unless there is one target, and each other option is of use to it.
void checkTarget(const TargetOptions& options);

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
