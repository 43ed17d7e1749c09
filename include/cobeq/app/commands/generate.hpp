// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include <span>

#include "cobeq/app/commands/load.hpp"
#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/update_suite.hpp"

namespace cobeq::commands {

struct GenerateOptions : UpdateOptions {
  SourceOptions source;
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
