#include <memory>

#include "cobeq/commands/report.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command reportCommand() {
  const auto options = std::make_shared<commands::ReportOptions>();
  return {
      .name = "report",
      .summary = "Give each rule a verdict from what confirm and run found",
      .example = "cobeq report out -o report.md",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {.names = "--format",
                   .valueName = "FORMAT",
                   .help = "The default is markdown, or json for a FILE that ends in .json",
                   .field = &options->format,
                   .choices = {"markdown", "json"}},
                  {"-o,--output", "FILE", "Write the report here, and not on standard output",
                   &options->output}},
      .run = [options](const commands::Console& console) {
        return commands::report(*options, console);
      }};
}

}  // namespace cobeq::cli
