// From each kind of target to the evidence of a run.
#pragma once

#include <span>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/run.hpp"
#include "cobeq/project/suite_run.hpp"

namespace cobeq::commands {

/// Sets the `evidence` of each that is not left out.
void askTarget(const TargetOptions& options, std::span<project::SuiteRun> runs,
               const Console& console);

}  // namespace cobeq::commands
