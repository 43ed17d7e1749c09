// The targets that are set up for each fixture: a batch job, and a service on its own database.
#pragma once

#include <functional>

#include "cobeq/app/commands/run.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/target/live.hpp"

namespace cobeq::commands {

using Questions = std::span<const target::Question>;
using Fixtures = std::span<const formats::Fixture* const>;

/// Gives it a `judge` that compares what its `ask` answers.
target::LiveTarget judgingItsAnswers(target::LiveTarget live, const formats::Suite& suite);

/// The service that `reach` gives is asked one question at a time, with that question's rows in its
/// tables.
target::LiveTarget onDatabase(const TargetOptions& options, const project::LoadedSuite& stored,
                              const Console& console,
                              const std::function<target::LiveTarget(const Console&)>& reach);

target::LiveTarget liveJob(const TargetOptions& options, const project::LoadedSuite& stored,
                           const Console& console);

/// What the configuration says of a batch job's files.
std::vector<formats::WantedForm> formsOfJob(const project::LoadedSuite& stored);

/// Judges all the fixtures, `atOnce` between two lines of progress, and finishes the target.
formats::Evidence evidenceOfJudging(const target::LiveTarget& live, const formats::Suite& suite,
                                    size_t atOnce, const Console& console);

}  // namespace cobeq::commands
