#include "schedule/scheduler.hpp"

#include <algorithm>

namespace cobeq::search {

std::optional<size_t> Scheduler::next(double floor,
                                      const std::function<bool(size_t)>& hasWork) const {
  std::optional<size_t> best;
  for (size_t arm = 0; arm < yields_.size(); ++arm) {
    if (yields_[arm] >= floor && (!best || yields_[arm] > yields_[*best]) && hasWork(arm))
      best = arm;
  }
  return best;
}

void Scheduler::record(size_t arm, double gain, uint64_t work) {
  // Plain arithmetic gives the same bits on every machine, which `exp` does not.
  const double windows = static_cast<double>(work) / static_cast<double>(window_);
  const double growth = 1 + windows / 2 + windows * windows / 6;
  const double kept = 1 / (1 + windows * growth);
  // A first rush of gains says little about the goals that are left.
  yields_[arm] = std::min(kept * (yields_[arm] + gain * growth), 4 * priors_[arm] + 8);
}

void Scheduler::revive(double share) {
  for (size_t arm = 0; arm < yields_.size(); ++arm)
    yields_[arm] += std::min(share, 1.0) * std::max(priors_[arm] - yields_[arm], 0.0);
}

}  // namespace cobeq::search
