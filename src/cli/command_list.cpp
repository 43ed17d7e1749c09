#include "command.hpp"

namespace cobeq::cli {

Command runCommand();
Command reportCommand();

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  commands.push_back(runCommand());
  commands.push_back(reportCommand());
  return commands;
}

}  // namespace cobeq::cli
