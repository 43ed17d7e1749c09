// One step for each of many programs: from the cache where nothing has changed, else in a worker.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cache.hpp"
#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/estate/estate.hpp"
#include "cobeq/formats/reasons.hpp"

namespace cobeq::estate {

struct Done {
  commands::Outcome outcome;
  /// What a later run gives in place of doing it again. Nothing if it must be done again.
  std::optional<commands::Outcome> whenSkipped;
  Dependencies dependencies;
  std::vector<project::SuiteRules> suites;
};

struct Task {
  std::filesystem::path subject;  ///< The file that a failure is reported at.
  Slot slot;
  uint64_t weight = 1;
  bool isOurs = true;  ///< If not, its record is read but left to another shard to write.
  /// It may throw an InputError.
  std::function<Done(int threads, const Console&)> work;
  std::function<void()> prepare;  ///< If any: what the parent does for it, unless it is skipped.
};

struct Result {
  commands::Outcome outcome;             ///< Without a summary if the work did not come to its end.
  std::vector<std::string> diagnostics;  ///< Rendered.
  formats::Stop firstError;              ///< With no folder in it.
  std::vector<project::SuiteRules> suites;  ///< Without their `suiteFile`.
  bool isSkipped = false;
};

class Stages {
 public:
  Stages(const Options& options, int jobs, Cache& cache, const Console& console);

  /// One result for each task, in their order. `onEnd` sees each as soon as it is known.
  std::vector<Result> run(const std::string& verb, std::span<const Task> tasks,
                          const std::function<void(size_t, const Result&)>& onEnd = {}) const;

  /// Logs those of its diagnostics that no other result has had.
  void say(const Result& result);

 private:
  Options options_;
  size_t threads_;
  Cache& cache_;
  const Console& console_;
  std::set<std::string> said_;
};

}  // namespace cobeq::estate
