// Pieces of work in processes of their own, so that a crash or a blow-up costs only one.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace cobeq::estate {

struct Job {
  /// The heaviest start first. One that outweighs the rest gets more threads.
  uint64_t weight = 1;
  /// Runs in a copy of this process. Only what it returns comes back.
  std::function<std::string(size_t threads)> work;
};

struct JobEnd {
  std::string reply;
  std::string failure;  ///< Why there is no reply; completes "its process ...".
  bool lacksMemory = false;
};

struct WorkerLimits {
  size_t threads = 1;      ///< Of all workers together.
  uint64_t megabytes = 0;  ///< Resident, of each one.
};

/// Calls `onEnd` with each job's place as it ends, and `onTick` several times a second. No other
/// thread may be running. Workers die with this process.
void runInWorkers(std::span<const Job> jobs, const WorkerLimits& limits,
                  const std::function<void(size_t, JobEnd)>& onEnd,
                  const std::function<void()>& onTick);

}  // namespace cobeq::estate
