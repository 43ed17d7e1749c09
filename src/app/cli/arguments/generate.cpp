#include <memory>

#include "arguments/estate_options.hpp"
#include "arguments/source_options.hpp"

namespace cobeq::cli {

Command generateCommand() {
  const auto options = std::make_shared<commands::GenerateOptions>();
  const auto many = std::make_shared<estate::Options>();
  std::vector<Option> own{
      effortOption(*options),
      {"--check", "", "Write nothing, and fail if a suite and its source have parted",
       &options->check},
      updateOption(*options),
      {"--fresh", "", "With --update: choose all inputs anew, but for your own", &options->fresh},
      {"--add", "FILE", "Add your own inputs, one JSON object on each line", &options->add}};
  return {
      .name = "generate",
      .summary = "Solve each rule and boundary into fixtures, and write the inventory and suite",
      .example = "cobeq generate FEES.cbl --paragraph 2000-MONTHLY-FEE --out out",
      .options = sourceOptions(options->source, withEstateOptions(*many, std::move(own))),
      .run = [options, many](const Console& console) {
        return estate::generate(*options, *many, console);
      }};
}

}  // namespace cobeq::cli
