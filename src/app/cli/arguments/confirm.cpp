#include <memory>

#include "arguments/estate_options.hpp"

namespace cobeq::cli {

Command confirmCommand() {
  const auto options = std::make_shared<commands::ConfirmOptions>();
  const auto many = std::make_shared<estate::Options>();
  std::vector<Option> own{
      {"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
      {"--results", "FILE", "Read what a mainframe kit has brought back", &options->results},
      {"--command", "CMD", "Ask a driver of your own, which speaks as `cobeq eval` does",
       &options->command},
      {"--mainframe", "", "Say that the driver of --command runs on a mainframe",
       &options->isMainframe},
      strictOption(*options),
      {.names = "--jobs",
       .valueName = "N",
       .help = "How many builds and runs go on at once (default: one for each core)",
       .field = &options->jobs,
       .minimum = 1,
       .maximum = 1024},
      timeoutOption(*options)};
  return {.name = "confirm",
          .summary = "Hold the fixtures to the legacy program, under GnuCOBOL or on a mainframe",
          .example = "cobeq confirm out",
          .options = withEstateOptions(*many, std::move(own)),
          .run = [options, many](const Console& console) {
            return estate::confirm(*options, *many, console);
          }};
}

}  // namespace cobeq::cli
