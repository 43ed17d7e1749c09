// The options of every command that reads COBOL.
#pragma once

#include <vector>

#include "cobeq/project/load.hpp"
#include "command.hpp"

namespace cobeq::cli {

/// SOURCE..., -I, --paragraph, --dialect, --encoding, --source-format, --tab-width, --code-page,
/// --config, --jobs and --out, followed by the command's `own`.
std::vector<Option> sourceOptions(project::SourceOptions& options, std::vector<Option> own = {});

}  // namespace cobeq::cli
