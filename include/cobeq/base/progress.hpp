// How far a long piece of work is, and how long the rest will take.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace cobeq {

class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  /// `weight` is that of all `count` parts together, in any unit that grows with their time.
  Progress(std::string verb, size_t count, uint64_t weight, Clock::time_point start = Clock::now());

  void finishOne(uint64_t weight);
  /// `generating: 12 of 480 done, about 14 min left`.
  std::string line(Clock::time_point now = Clock::now()) const;

 private:
  std::string verb_;
  size_t count_;
  uint64_t weight_;
  Clock::time_point start_;
  size_t countDone_ = 0;
  uint64_t weightDone_ = 0;
};

}  // namespace cobeq
