#include <memory>

#include "cobeq/commands/run.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command runCommand() {
  const auto options = std::make_shared<commands::RunOptions>();
  return {
      .name = "run",
      .summary = "Hold a new implementation to the fixtures",
      .example = "cobeq run out --command 'python3 fee_service.py'",
      .options =
          {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
           {"--command", "CMD",
            "A shell command that answers each line of JSON inputs with a line of outputs",
            &options->command},
           {"--cobol", "SOURCE", "Another version of the COBOL, which is compiled by GnuCOBOL",
            &options->cobol},
           {.names = "--jobs",
            .valueName = "N",
            .help =
                "How many builds and runs of --cobol go on at once (default: one for each core)",
            .field = &options->jobs,
            .minimum = 1,
            .maximum = 1024},
           {.names = "--timeout",
            .valueName = "SECONDS",
            .help = "How long to wait for one answer (default 10)",
            .field = &options->timeoutSeconds,
            .minimum = 1,
            .maximum = 86400}},
      .run = [options](const commands::Console& console) {
        return commands::run(*options, console);
      }};
}

}  // namespace cobeq::cli
