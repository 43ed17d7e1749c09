#include <memory>

#include "cobeq/app/review/review.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command reviewCommand() {
  const auto options = std::make_shared<review::ReviewOptions>();
  options->version = COBEQ_VERSION;
  return {
      .name = "review",
      .summary = "Serve a page on this computer for reading rules and recording decisions",
      .example = "cobeq review out",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {.names = "--port",
                   .valueName = "N",
                   .help = "The port on 127.0.0.1; by default any that is free",
                   .field = &options->port,
                   .maximum = 65535},
                  {"--sign", "KEY", "Sign each decision with this SSH key", &options->key},
                  {.names = "--jobs",
                   .valueName = "N",
                   .help = "Threads for making fixtures again; by default one for each core",
                   .field = &options->jobs,
                   .minimum = 1}},
      .run = [options](const Console& console) { return review::review(*options, console); },
      .wantsJson = &options->keepsOutputClear};
}

}  // namespace cobeq::cli
