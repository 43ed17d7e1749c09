// The options of the commands that take many programs at once.
#pragma once

#include <vector>

#include "cobeq/app/estate/estate.hpp"
#include "command.hpp"

namespace cobeq::cli {

/// The command's `own`, followed by --shard, --memory and --no-cache.
std::vector<Option> withEstateOptions(estate::Options& options, std::vector<Option> own);

// These are also `cobeq estate`'s.
Option effortOption(commands::GenerateOptions& options);
Option updateOption(commands::GenerateOptions& options);
Option strictOption(commands::ConfirmOptions& options);
Option timeoutOption(commands::ConfirmOptions& options);

}  // namespace cobeq::cli
