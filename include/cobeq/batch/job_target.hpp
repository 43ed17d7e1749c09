// A batch job as a target: it gets each fixture's files, and is judged by what it leaves.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "cobeq/batch/files.hpp"
#include "cobeq/batch/job.hpp"
#include "cobeq/target/database.hpp"
#include "cobeq/target/live.hpp"

namespace cobeq::batch {

struct JobTarget {
  std::string command;
  TimeLimit limit{10000};
  size_t jobsAtOnce = 1;
  std::shared_ptr<const analysis::Decision> decision;
  std::vector<JobFile> files;
  std::shared_ptr<target::Database> database;  ///< Null unless the job has tables.
  /// The model's `expect` for a `given`, if it has one. Threads call it.
  std::function<std::optional<formats::Object>(const formats::Object&)> model;
  /// Is handed the standard error of the first jobs that fail.
  std::function<void(std::string_view)> onErrors = [](std::string_view) {};
};

/// It has `judge`, and no `ask`. The suite must outlive it. Throws an InputError if the decision is
/// no job step.
target::LiveTarget liveTargetOf(JobTarget job, const formats::Suite& suite);

/// Throws an InputError if a job cannot be given all the decision's inputs.
void requireJobStep(const analysis::Decision& decision);

/// Those with which the program ends, if it does not abend.
std::set<int> ownStatusesOf(const formats::Suite& suite);
/// Nothing if a job that ends so may stand for the abend.
std::optional<formats::Difference> differenceFromAbend(const formats::Value& abend,
                                                       const ProcessEnd& end,
                                                       const std::set<int>& ownStatuses);

}  // namespace cobeq::batch
