#include <memory>

#include "cobeq/commands/generate.hpp"
#include "source_options.hpp"

namespace cobeq::cli {

Command generateCommand() {
  const auto options = std::make_shared<commands::GenerateOptions>();
  return {
      .name = "generate",
      .summary = "Solve each rule and boundary into fixtures, and write the inventory and suite",
      .example = "cobeq generate FEES.cbl --paragraph 2000-MONTHLY-FEE --out out",
      .options =
          sourceOptions(options->source,
                        {{.names = "--effort",
                          .valueName = "N",
                          .help = "Multiplies the search's limits (default 1)",
                          .field = &options->effort,
                          .minimum = 1,
                          .maximum = 1000},
                         {.names = "--check",
                          .help = "Write nothing, and fail if a suite and its source have parted",
                          .field = &options->check},
                         {.names = "--update",
                          .help = "Allow expected values to change, and fixtures to be dropped",
                          .field = &options->update},
                         {.names = "--fresh",
                          .help = "With --update: choose all inputs anew, but for your own",
                          .field = &options->fresh},
                         {.names = "--add",
                          .valueName = "FILE",
                          .help = "Add your own inputs, one JSON object on each line",
                          .field = &options->add}}),
      .run = [options](const commands::Console& console) {
        return commands::generate(*options, console);
      }};
}

}  // namespace cobeq::cli
