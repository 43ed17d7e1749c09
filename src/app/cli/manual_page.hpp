// The man page, made from the same table as the help.
#pragma once

#include <span>
#include <string>

#include "command.hpp"

namespace cobeq::cli {

/// In roff.
std::string manualPage(std::span<const Command> commands, std::string_view description);

}  // namespace cobeq::cli
