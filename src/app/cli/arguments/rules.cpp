#include <sys/ioctl.h>
#include <unistd.h>

#include <memory>

#include "arguments/source_options.hpp"
#include "cobeq/app/commands/rules.hpp"

namespace cobeq::cli {

Command rulesCommand() {
  const auto options = std::make_shared<commands::RulesOptions>();
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    options->width = size.ws_col;
  }
  return {.name = "rules",
          .summary = "Print each decision's inputs, outputs and rules, without solving",
          .example = "cobeq rules DDAFEE01.cbl --paragraph 2000-MONTHLY-FEE",
          .options = sourceOptions(options->source,
                                   {{.names = "--width",
                                     .valueName = "N",
                                     .help = "The tables' width (default: the terminal's, or 100)",
                                     .field = &options->width,
                                     .minimum = 60}}),
          .run = [options](const Console& console) { return commands::rules(*options, console); }};
}

}  // namespace cobeq::cli
