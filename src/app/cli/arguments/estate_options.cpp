#include "arguments/estate_options.hpp"

#include <fmt/core.h>

namespace cobeq::cli {

std::vector<Option> withEstateOptions(estate::Options& options, std::vector<Option> own) {
  own.push_back(
      {"--shard", "I/N", "Do only the Ith of N even shares of the programs", &options.shard});
  own.push_back({.names = "--memory",
                 .valueName = "MB",
                 .help = fmt::format("The most memory for one program of many (default {})",
                                     estate::defaultMegabytes),
                 .field = &options.megabytes,
                 .minimum = 1});
  own.push_back(
      {"--no-cache", "", "Check again the programs that have not changed", &options.ignoresCache});
  return own;
}

Option effortOption(commands::GenerateOptions& options) {
  return {.names = "--effort",
          .valueName = "N",
          .help = "Multiplies the search's limits (default 1); 0 is a quick first look",
          .field = &options.effort,
          .maximum = 1000};
}

Option updateOption(commands::GenerateOptions& options) {
  return {"--update", "", "Allow expected values to change, and fixtures to be dropped",
          &options.update};
}

Option strictOption(commands::ConfirmOptions& options) {
  return {"--strict", "", "Fail if a fixture can only be confirmed on a mainframe",
          &options.strict};
}

Option timeoutOption(commands::ConfirmOptions& options) {
  return {.names = "--timeout",
          .valueName = "SECONDS",
          .help = "The processor time after which one fixture has hung (default 5)",
          .field = &options.timeoutSeconds,
          .minimum = 1,
          .maximum = 3600};
}

}  // namespace cobeq::cli
