// Each kind of target, as `run`, `replay` and `confirm --command` ask it.
#pragma once

#include "cobeq/app/commands/run.hpp"
#include "cobeq/replay/replay.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::commands {

/// One answer for each of `givens`, with a progress line meanwhile.
std::vector<target::Answer> answersOfCommand(const std::string& command, int timeoutSeconds,
                                             std::span<const formats::Object* const> givens,
                                             const Console& console);

/// Sets the `evidence` of each that is not left out.
void askTarget(const TargetOptions& options, std::span<project::SuiteRun> runs,
               const Console& console);

/// The new system of a replay, which is asked a batch at a time.
struct ReplayTarget {
  std::string name;
  /// Empty unless the target is a command, a URL or COBOL.
  std::function<std::vector<target::Answer>(std::span<const replay::Question>)> ask;
  size_t batch = 0;
  std::function<void()> finish = [] {};
  target::Credentials credentials;
};

ReplayTarget replayTargetOf(const TargetOptions& options, const project::LoadedSuite& stored,
                            const Console& console);

}  // namespace cobeq::commands
