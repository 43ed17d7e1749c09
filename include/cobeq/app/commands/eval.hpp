// `cobeq eval`: the model as a service, which answers each `given` with its `expect`.
#pragma once

#include <istream>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

/// Reads a JSON object a line from `input`, and prints one for each. Blank lines get no answer.
/// If `isAmended`, with the amendments and adoptions of the ledger in `options.out`.
Outcome eval(const project::SourceOptions& options, bool isAmended, std::istream& input,
             const Console& console);

}  // namespace cobeq::commands
