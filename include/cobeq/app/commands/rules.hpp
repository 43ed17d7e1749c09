// `cobeq rules`: each decision's interface and rules, without solving.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

struct RulesOptions {
  project::SourceOptions source;
  int width = 100;  ///< Of the tables, in columns.
};

Outcome rules(const RulesOptions& options, const Console& console);

}  // namespace cobeq::commands
