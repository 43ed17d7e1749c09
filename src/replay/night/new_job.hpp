// Starts the new job on copies of a night's files.
#pragma once

#include "cobeq/base/files.hpp"
#include "night/file_sets.hpp"

namespace cobeq::replay {

class StartedJob {
 public:
  /// Returns when the job has ended.
  StartedJob(const NightJob& job, const NightFiles& files);

  const ProcessEnd& end() const { return end_; }
  /// Each file of the program, and standard output. One that the job has not left is empty.
  const FileSet& left() const { return left_; }
  /// The job has written to its copy of the file, or has removed it.
  bool hasTouched(program::FileId file) const;

 private:
  ScratchFolder folder_;
  FileSet left_;
  std::filesystem::file_time_type stagedAt_;
  ProcessEnd end_;
};

}  // namespace cobeq::replay
