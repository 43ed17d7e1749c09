// Each kind of target, as `run`, `fuzz`, `replay` and `confirm --command` ask it.
#pragma once

#include "cobeq/app/commands/run.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/target/live.hpp"

namespace cobeq::commands {

/// One answer for each of `givens`, with a progress line meanwhile.
std::vector<target::Answer> answersOfCommand(const std::string& command, int timeoutSeconds,
                                             std::span<const formats::Object* const> givens,
                                             const Console& console);

/// Sets the `evidence` of each that is not left out. Returns, for each, a way to ask further.
std::vector<target::LiveTarget> askTarget(const TargetOptions& options,
                                          std::span<project::SuiteRun> runs,
                                          const Console& console);

/// It starts when it is first asked, and `stored` outlives it. If it `isForgiving`, a line too many
/// fails one input, and not all.
target::LiveTarget liveTargetOf(const TargetOptions& options, const project::LoadedSuite& stored,
                                const Console& console, bool isForgiving);

}  // namespace cobeq::commands
