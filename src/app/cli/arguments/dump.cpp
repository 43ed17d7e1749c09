#include <memory>

#include "arguments/source_options.hpp"
#include "cobeq/app/commands/dump.hpp"

namespace cobeq::cli {

Command dumpCommand() {
  const auto options = std::make_shared<commands::DumpOptions>();
  return {
      .name = "dump",
      .summary = "Show a program's expanded source, record layouts or instructions",
      .example = "cobeq dump DDAFEE01.cbl --layout",
      .options = sourceOptions(
          options->source,
          {{"--source", "", "The source after COPY and REPLACE", &options->expandedSource},
           {"--layout", "", "Each record's items, with their offsets and sizes", &options->layout},
           {"--ir", "", "The instructions that the model runs", &options->instructions}}),
      .run = [options](const Console& console) { return commands::dump(*options, console); }};
}

}  // namespace cobeq::cli
