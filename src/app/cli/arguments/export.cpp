#include <memory>

#include "cobeq/app/commands/export.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command exportCommand() {
  const auto options = std::make_shared<commands::ExportOptions>();
  return {
      .name = "export",
      .summary = "Write a suite in a form that runs without cobeq",
      .example = "cobeq export out --to zos -o kit",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {"--to", "KIND", "What to write", &options->kind, true, commands::exportKinds()},
                  {"-o,--output", "DIR", "The folder to write into", &options->output, true},
                  {"--package", "NAME", "For junit: the Java package (default acceptance)",
                   &options->javaPackage},
                  {"--ascii", "", "For zos: a kit in Latin-1, with a script that runs it here",
                   &options->ascii}},
      .run = [options](const Console& console) {
        return commands::exportSuites(*options, console);
      }};
}

}  // namespace cobeq::cli
