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
          sourceOptions(options->source, {{.names = "--effort",
                                           .valueName = "N",
                                           .help = "Multiplies the search's limits (default 1)",
                                           .field = &options->effort,
                                           .minimum = 1,
                                           .maximum = 1000}}),
      .run = [options](const commands::Console& console) {
        return commands::generate(*options, console);
      }};
}

}  // namespace cobeq::cli
