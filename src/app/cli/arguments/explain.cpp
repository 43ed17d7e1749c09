#include <memory>

#include "cobeq/app/commands/explain.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command explainCommand() {
  const auto options = std::make_shared<commands::ExplainOptions>();
  return {
      .name = "explain",
      .summary = "Show an input's path and arithmetic, and judge an output that was observed",
      .example = R"(cobeq explain out --given '{"tier": "R", "age": 40}' --observed '{"fee": 0}')",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder with one suite",
                   &options->suite, true},
                  {"--given", "JSON", "The input: an object, or a file that holds one",
                   &options->given},
                  {"--fixture", "ID", "Take this fixture's input", &options->fixture},
                  {"--observed", "JSON", "All or some outputs: an object, or a file that holds one",
                   &options->observed}},
      .run = [options](const Console& console) { return commands::explain(*options, console); }};
}

}  // namespace cobeq::cli
