// The commands, and the options that commands of different files share.
#pragma once

#include <memory>
#include <vector>

#include "cobeq/app/commands/run.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command initCommand();
Command rulesCommand();
Command generateCommand();
Command evalCommand();
Command diffCommand();
Command confirmCommand();
Command estateCommand();
Command dumpCommand();
Command doctorCommand();

Command runCommand();
Command fuzzCommand();
Command keepCommand();
Command mutateCommand();
Command exportCommand();
Command verifyCommand();
Command explainCommand();
Command reviewCommand();
Command reportCommand();

std::vector<Command> ledgerCommands();
Command triageCommand();

Command replayCommand();
Command reconcileCommand();

/// A Command's `run`, which keeps alive the options that its fields point into.
template <class Work, class Options>
auto calling(Work work, std::shared_ptr<Options> options) {
  return [work, options](const Console& console) { return work(*options, console); };
}

Option required(Option option);
Option suitesArgument(std::vector<std::filesystem::path>& suites);
Option suiteArgument(std::filesystem::path& suite);
Option threadsOption(int& jobs);
/// Those that name the implementation under test.
std::vector<Option> optionsOfTarget(commands::TargetOptions& target);

}  // namespace cobeq::cli
