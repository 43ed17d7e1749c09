// `cobeq init`: a first configuration, from what the source shows.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

Outcome init(const project::SourceOptions& options, const Console& console);

}  // namespace cobeq::commands
