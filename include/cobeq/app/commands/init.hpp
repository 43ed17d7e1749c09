// `cobeq init`: a first configuration, from what the source shows.
#pragma once

#include "cobeq/app/commands/load.hpp"
#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

Outcome init(const SourceOptions& options, const Console& console);

}  // namespace cobeq::commands
