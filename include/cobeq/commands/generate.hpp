// `cobeq generate`: writes each decision's inventory and suite.
#pragma once

#include "cobeq/commands/load.hpp"
#include "cobeq/commands/outcome.hpp"

namespace cobeq::commands {

struct GenerateOptions {
  SourceOptions source;
  std::optional<int> effort;  ///< Overrides the configuration's.
};

Outcome generate(const GenerateOptions& options, const Console& console);

}  // namespace cobeq::commands
