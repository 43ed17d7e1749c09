#include "command.hpp"

namespace cobeq::cli {

Command evalCommand();
Command runCommand();
Command reportCommand();

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  commands.push_back(evalCommand());
  commands.push_back(runCommand());
  commands.push_back(reportCommand());
  return commands;
}

}  // namespace cobeq::cli
