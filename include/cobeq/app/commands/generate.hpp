// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include <span>

#include "cobeq/app/commands/load.hpp"
#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

struct GenerateOptions {
  SourceOptions source;
  std::optional<int> effort;  ///< Overrides the configuration's.
  bool check = false;         ///< Writes nothing, and fails if a suite is not that of its source.
  bool update = false;        ///< Expected values may change, and fixtures be dropped.
  bool fresh = false;         ///< Keeps only the user's own fixtures of an earlier suite.
  std::optional<std::filesystem::path> add;  ///< The user's own inputs.
};

struct Generated {
  Outcome outcome;
  /// The outcome of the same call, if nothing changes before it. Nothing unless all holds.
  std::optional<Outcome> whenUpToDate;
};

/// The requests one after another, in place of the sources of `options`.
Generated generate(std::span<const Request> requests, const GenerateOptions& options,
                   const Console& console);

}  // namespace cobeq::commands
