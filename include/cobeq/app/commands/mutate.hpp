// `cobeq mutate`: measures which seeded faults each suite catches.
#pragma once

#include <filesystem>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

struct MutateOptions {
  std::vector<std::filesystem::path> suites;
  int jobs = 0;
  int minimumScore = 0;  ///< In percent of the mutants that are not proved equivalent.
};

Outcome mutate(const MutateOptions& options, const Console& console);

}  // namespace cobeq::commands
