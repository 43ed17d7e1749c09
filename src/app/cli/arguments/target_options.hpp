// The options that name the implementation under test.
#pragma once

#include "cobeq/app/commands/targets.hpp"
#include "command.hpp"

namespace cobeq::cli {

std::vector<Option> optionsOfTarget(commands::TargetOptions& target);

}  // namespace cobeq::cli
