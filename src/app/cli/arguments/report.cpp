#include <memory>

#include "cobeq/app/commands/report.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command reportCommand() {
  const auto options = std::make_shared<commands::ReportOptions>();
  options->version = COBEQ_VERSION;
  return {
      .name = "report",
      .summary = "Give each rule a verdict from what confirm and run found",
      .example = "cobeq report out -o report.html",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {.names = "--format",
                   .valueName = "FORMAT",
                   .help = "By default that of FILE's extension, or else markdown",
                   .field = &options->format,
                   .choices = {"html", "markdown", "csv", "json"}},
                  {"-o,--output", "FILE", "Write the report here, and not on standard output",
                   &options->output},
                  {"--pages", "",
                   "With FILE: each decision in a file of its own, in a folder beside it",
                   &options->wantsPages},
                  {.names = "--jobs",
                   .valueName = "N",
                   .help = "How many suites are read at once (default: one for each core)",
                   .field = &options->jobs,
                   .minimum = 1,
                   .maximum = 1024}},
      .run = [options](const Console& console) { return commands::report(*options, console); },
      .wantsJson = &options->wantsDetails};
}

}  // namespace cobeq::cli
