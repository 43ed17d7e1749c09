#include <memory>

#include "arguments/estate_options.hpp"
#include "arguments/source_options.hpp"

namespace cobeq::cli {

Command estateCommand() {
  const auto options = std::make_shared<estate::WholeOptions>();
  options->version = COBEQ_VERSION;
  std::vector<Option> own{
      effortOption(options->generate),
      updateOption(options->generate),
      strictOption(options->confirm),
      timeoutOption(options->confirm),
      {"--report", "FILE", "Where the report goes (default OUT/report.html)", &options->report}};
  return {.name = "estate",
          .summary = "Generate, confirm and report on a whole folder, skipping what is done",
          .example = "cobeq estate sources -I copybooks --out out",
          .options = sourceOptions(options->generate.source,
                                   withEstateOptions(options->estate, std::move(own))),
          .run = [options](const Console& console) { return estate::runWhole(*options, console); }};
}

}  // namespace cobeq::cli
