// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include <span>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/ledger/update_suite.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

struct GenerateOptions : ledger::UpdateOptions {
  project::SourceOptions source;
};

struct Generated {
  Outcome outcome;
  /// The outcome of the same call, if nothing changes before it. Nothing unless all holds.
  std::optional<Outcome> whenUpToDate;
};

/// The requests one after another, in place of the sources of `options`.
Generated generate(std::span<const project::Request> requests, const GenerateOptions& options,
                   const Console& console);

}  // namespace cobeq::commands
