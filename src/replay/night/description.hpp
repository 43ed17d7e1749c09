// What a night's evidence says of its files, and of the model's run.
#pragma once

#include "night/file_comparison.hpp"
#include "night/model_run.hpp"

namespace cobeq::replay {

/// By each file's DD name.
using FileTallies = std::vector<std::pair<std::string, RecordCounts>>;

/// Adds the facts and notes.
void describeNight(formats::ParallelRun& run, const NightJob& job, const NightFiles& files,
                   const ModelRun& model, const FileTallies& tallies);

}  // namespace cobeq::replay
