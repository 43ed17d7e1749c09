// `cobeq dump`: a program as each stage of reading sees it.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

/// At least one stage is asked for.
struct DumpOptions {
  project::SourceOptions source;
  bool expandedSource = false;
  bool layout = false;
  bool instructions = false;
};

Outcome dump(const DumpOptions& options, const Console& console);

}  // namespace cobeq::commands
