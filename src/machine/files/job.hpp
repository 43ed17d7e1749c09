// What the verbs do otherwise in a run on a job's whole files.
#pragma once

#include "cobeq/machine/job.hpp"
#include "files/records.hpp"

namespace cobeq::machine {

/// The machine holds none of its records.
inline bool isStreamed(const Run& run, const program::File& file) {
  return run.seam.job != nullptr && !isKeyed(file);
}

/// Puts the job's record into spare storage. `place` counts from 0.
Record holdRecord(Run& run, const JobRecord& record, size_t place);
/// The next record of a streamed file.
std::optional<Record> takeStreamed(Run& run, program::FileId file);
JobRecord jobRecordOf(const Run& run, const Record& record);
/// ACCEPT, from the job's SYSIN.
void acceptLine(Run& run, const program::Effect& effect);

/// Between instructions: moves what the files still hold to the start of spare storage.
void compactSpare(Run& run);

}  // namespace cobeq::machine
