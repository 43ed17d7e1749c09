// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include "cobeq/commands/load.hpp"
#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct GenerateOptions {
  SourceOptions source;
  std::optional<int> effort;  ///< Overrides the configuration's.
  bool check = false;         ///< Writes nothing, and fails if a suite is not that of its source.
  bool update = false;        ///< Expected values may change, and fixtures be dropped.
  bool fresh = false;         ///< Keeps only the user's own fixtures of an earlier suite.
  std::optional<std::filesystem::path> add;  ///< The user's own inputs.
};

Outcome generate(const GenerateOptions& options, const Console& console);

}  // namespace cobeq::commands
