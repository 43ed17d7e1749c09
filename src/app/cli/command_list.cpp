#include "command.hpp"

namespace cobeq::cli {

Command initCommand();
Command rulesCommand();
Command generateCommand();
Command evalCommand();
Command mutateCommand();
Command confirmCommand();
Command runCommand();
Command exportCommand();
std::vector<Command> ledgerCommands();
Command replayCommand();
Command reconcileCommand();
Command triageCommand();
Command verifyCommand();
Command explainCommand();
Command reviewCommand();
Command reportCommand();
Command estateCommand();
Command dumpCommand();
Command doctorCommand();

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  commands.push_back(initCommand());
  commands.push_back(rulesCommand());
  commands.push_back(generateCommand());
  commands.push_back(evalCommand());
  commands.push_back(confirmCommand());
  commands.push_back(runCommand());
  commands.push_back(mutateCommand());
  commands.push_back(exportCommand());
  for (Command& command : ledgerCommands()) commands.push_back(std::move(command));
  commands.push_back(replayCommand());
  commands.push_back(reconcileCommand());
  commands.push_back(triageCommand());
  commands.push_back(verifyCommand());
  commands.push_back(explainCommand());
  commands.push_back(reviewCommand());
  commands.push_back(reportCommand());
  commands.push_back(estateCommand());
  commands.push_back(dumpCommand());
  commands.push_back(doctorCommand());
  return commands;
}

}  // namespace cobeq::cli
