#include "cobeq/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace cobeq {

size_t threadCount(int jobs) {
  return jobs > 0 ? static_cast<size_t>(jobs) : std::max(1U, std::thread::hardware_concurrency());
}

void parallelFor(size_t count, size_t threads, const std::function<void(size_t, size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto drain = [&](size_t worker) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index, worker);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (size_t worker = 1; worker < std::min(threads, count); ++worker) {
      others.emplace_back(drain, worker);
    }
    drain(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace cobeq
