// Shares work among ways of searching, by what each has lately gained for its work.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace cobeq::search {

/// An arm is one strategy on one kind of goal. Its yield is the gain of its last `window` of work,
/// with older work fading. Work is counted in steps, so no clock decides anything.
class Scheduler {
 public:
  /// `priors` has each arm's yield before it has done any work.
  Scheduler(std::vector<double> priors, uint64_t window)
      : priors_(priors), yields_(std::move(priors)), window_(window) {}

  /// The arm with the highest yield of those that have work; the first, if several have. Nothing
  /// if that yield is below `floor`: the search has then stopped learning.
  std::optional<size_t> next(double floor, const std::function<bool(size_t)>& hasWork) const;
  void record(size_t arm, double gain, uint64_t work);
  /// There are new goals, so each arm gets back a share of its prior.
  void revive(double share);
  void setWindow(uint64_t window) { window_ = window; }
  double yieldOf(size_t arm) const { return yields_[arm]; }

 private:
  std::vector<double> priors_;
  std::vector<double> yields_;
  uint64_t window_;
};

}  // namespace cobeq::search
