#include <memory>

#include "cobeq/commands/confirm.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command confirmCommand() {
  const auto options = std::make_shared<commands::ConfirmOptions>();
  return {
      .name = "confirm",
      .summary = "Hold the fixtures to the legacy program, under GnuCOBOL or on a mainframe",
      .example = "cobeq confirm out",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {"--results", "FILE", "Read what a mainframe kit has brought back",
                   &options->results},
                  {"--command", "CMD",
                   "Ask a driver of your own, which speaks as `cobeq eval` does",
                   &options->command},
                  {"--mainframe", "", "Say that the driver of --command runs on a mainframe",
                   &options->isMainframe},
                  {"--strict", "", "Fail if a fixture can only be confirmed on a mainframe",
                   &options->strict},
                  {.names = "--jobs",
                   .valueName = "N",
                   .help = "How many builds and runs go on at once (default: one for each core)",
                   .field = &options->jobs,
                   .minimum = 1,
                   .maximum = 1024},
                  {.names = "--timeout",
                   .valueName = "SECONDS",
                   .help = "The processor time after which one fixture has hung (default 5)",
                   .field = &options->timeoutSeconds,
                   .minimum = 1,
                   .maximum = 3600}},
      .run = [options](const commands::Console& console) {
        return commands::confirm(*options, console);
      }};
}

}  // namespace cobeq::cli
