#include <memory>

#include "cobeq/app/commands/mutate.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command mutateCommand() {
  const auto options = std::make_shared<commands::MutateOptions>();
  return {
      .name = "mutate",
      .summary = "Measure which seeded faults the suite catches",
      .example = "cobeq mutate out --min-score 95",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {.names = "--min-score",
                   .valueName = "PERCENT",
                   .help = "Fail if a smaller share of the mutants is caught",
                   .field = &options->minimumScore,
                   .maximum = 100},
                  {.names = "--jobs",
                   .valueName = "N",
                   .help = "Threads to use (default: all cores)",
                   .field = &options->jobs,
                   .minimum = 1,
                   .maximum = 1024}},
      .run = [options](const Console& console) { return commands::mutate(*options, console); }};
}

}  // namespace cobeq::cli
