// The implementation under test, as a command line names it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cobeq::commands {

struct TargetOptions {
  /// The target is one of these four.
  std::string command;
  std::string url;
  std::vector<std::filesystem::path> results;  ///< Files, or folders of them.
  std::filesystem::path cobol;

  std::vector<std::string> headers;  ///< Each is NAME=VARIABLE, of the environment.
  std::filesystem::path caFile;
  bool trustsIds = false;  ///< A result need not say what inputs it was made from.
  int jobs = 0;
  int timeoutSeconds = 10;
};

/// Throws an InputError unless there is one target, and each other option is of use to it.
void checkTarget(const TargetOptions& options);

}  // namespace cobeq::commands
