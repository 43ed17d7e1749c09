// From the command line to a command whose options are filled in.
#pragma once

#include <span>
#include <string>

#include "command.hpp"

namespace cobeq::cli {

struct Invocation {
  const Command* command = nullptr;  ///< Null if the user asked for `text` and nothing else.
  bool wantsJson = false;
  std::string text;  ///< The help or the version.
};

/// `arguments` come after the program's name. Throws an InputError for wrong usage.
Invocation parseArguments(std::span<const std::string> arguments,
                          std::span<const Command> commands);

/// In roff.
std::string manualPage(std::span<const Command> commands, std::string_view description);

}  // namespace cobeq::cli
