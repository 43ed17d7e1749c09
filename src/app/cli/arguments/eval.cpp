#include <iostream>
#include <memory>

#include "arguments/source_options.hpp"
#include "cobeq/app/commands/eval.hpp"

namespace cobeq::cli {

Command evalCommand() {
  const auto options = std::make_shared<project::SourceOptions>();
  const auto isAmended = std::make_shared<bool>();
  return {
      .name = "eval",
      .summary = "Run the model: answer each line of JSON inputs with a line of outputs",
      .example = "echo '{\"WS-AVG-BAL\": \"4999.99\"}' | cobeq eval FEES.cbl --paragraph 2000-FEE",
      .options = sourceOptions(
          *options,
          {{"--amended", "", "Answer as the ledger in OUT has decided, and not as the source does",
            isAmended.get()}}),
      .run = [options, isAmended](const Console& console) {
        std::ios::sync_with_stdio(false);
        return commands::eval(*options, *isAmended, std::cin, console);
      }};
}

}  // namespace cobeq::cli
