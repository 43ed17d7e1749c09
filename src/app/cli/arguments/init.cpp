#include <memory>

#include "arguments/source_options.hpp"
#include "cobeq/app/commands/init.hpp"

namespace cobeq::cli {

Command initCommand() {
  const auto options = std::make_shared<project::SourceOptions>();
  std::vector<Option> all = sourceOptions(*options);
  std::erase_if(all, [](const Option& option) { return option.names == "--out"; });
  for (Option& option : all) {
    if (option.names == "SOURCE") {
      option.help = "A COBOL file, or a folder of them";
      option.required = true;
    } else if (option.names == "--config") {
      option.names = "-o,--config";
      option.help = "The file to write (default cobeq.toml)";
    }
  }
  return {.name = "init",
          .summary = "Write a commented cobeq.toml from what the source shows",
          .example = "cobeq init cobol/",
          .options = std::move(all),
          .run = [options](const Console& console) { return commands::init(*options, console); }};
}

}  // namespace cobeq::cli
