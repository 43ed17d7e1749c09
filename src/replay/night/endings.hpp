// How a night ends, by a return code or an abend, and whether two ends agree.
#pragma once

#include "cobeq/target/compare.hpp"
#include "night/model_run.hpp"

namespace cobeq::replay {

struct JobEnding {
  int64_t returnCode = 0;
  std::string abend;  ///< Empty if it has none.
};

/// `4` or `U1010`. Nothing for an empty text, and an InputError for any other.
std::optional<JobEnding> endingNamed(const std::string& text);
/// Of a run that has an answer.
JobEnding endingOf(const ModelRun& run);

/// Files that were recorded without an ending are taken for those of a run that finished.
std::optional<formats::Difference> differenceOfModel(const JobEnding& model,
                                                     const std::optional<JobEnding>& recorded,
                                                     target::Normalisations normalisations);
std::optional<formats::Difference> differenceOfJob(const JobEnding& wanted, const ProcessEnd& end,
                                                   const formats::Suite& suite);

}  // namespace cobeq::replay
