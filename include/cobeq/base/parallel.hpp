// Independent pieces of work spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace cobeq {

/// The number of threads for `--jobs`: all cores when it is 0.
size_t threadCount(int jobs);

/// Calls `work(index, worker)` for each index below `count`, with `worker` below `threads`. If
/// some throw, the exception of the lowest index is rethrown once the started ones have ended.
void parallelFor(size_t count, size_t threads, const std::function<void(size_t, size_t)>& work);

/// Calls `work` on a stack of so many bytes, for deep recursion, and rethrows what it throws.
void onLargeStack(size_t bytes, const std::function<void()>& work);

}  // namespace cobeq
