// The new system of a replay, asked a batch at a time.
#pragma once

#include "cobeq/replay/replay.hpp"
#include "cobeq/target/credentials.hpp"
#include "parallel_run.hpp"

namespace cobeq::commands {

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
