// `cobeq fuzz`, which holds a live target to the model on fresh inputs, and `cobeq keep`.
#pragma once

#include "cobeq/app/commands/run.hpp"

namespace cobeq::commands {

struct FuzzOptions {
  std::vector<std::filesystem::path> suites;
  TargetOptions target;
  std::optional<int> runs;  ///< For each suite.
  uint32_t seed = 1;
  std::vector<std::string> classes;
  std::vector<std::filesystem::path> literals;
  std::string build;
};

Outcome fuzz(const FuzzOptions& options, const Console& console);

struct KeepOptions {
  std::vector<std::filesystem::path> suites;
  std::vector<std::string> causes;  ///< Ids, or lists of them with commas. If empty, all.
  int jobs = 0;
};

/// Adds the inputs of causes to their suites, as fixtures of the user's own.
Outcome keep(const KeepOptions& options, const Console& console);

}  // namespace cobeq::commands
