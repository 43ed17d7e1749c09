// Starts the new job on copies of a night's files.
#pragma once

#include <set>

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
  /// These two are for a file that is no result.
  bool hasChanged(program::FileId file) const;
  bool hasRemoved(program::FileId file) const { return removed_.contains(file); }

 private:
  ScratchFolder folder_;
  FileSet left_;
  std::map<program::FileId, std::string> hashes_;  ///< Of the copies that must not change.
  std::set<program::FileId> removed_;
  ProcessEnd end_;
};

}  // namespace cobeq::replay
