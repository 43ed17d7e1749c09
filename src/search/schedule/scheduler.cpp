#include "schedule/scheduler.hpp"

#include <algorithm>
#include <cmath>

namespace cobeq::search {

Scheduler::Scheduler(std::vector<Prior> priors, std::vector<double> patience)
    : priors_(std::move(priors)),
      patience_(std::move(patience)),
      arms_(priors_.size()),
      families_(patience_.size()) {}

double Scheduler::yieldOf(size_t arm) const {
  const Prior& prior = priors_[arm];
  const double patience = patience_[prior.family];
  const Record& family = families_[prior.family];
  const double ofFamily = (family.gained + patience) / (family.foretold + patience);
  return prior.yield * (arms_[arm].gained + patience * ofFamily) / (arms_[arm].foretold + patience);
}

std::optional<size_t> Scheduler::next(const std::function<double(size_t)>& floorOf) const {
  std::optional<size_t> best;
  double highest = 0;
  for (size_t arm = 0; arm < priors_.size(); ++arm) {
    const double floor = floorOf(arm);
    const double yield = std::isinf(floor) ? 0 : yieldOf(arm);
    if (yield < floor || yield <= highest) continue;
    best = arm;
    highest = yield;
  }
  return best;
}

/// Old gains fade, since a first rush of them says little about the goals that are left.
void Scheduler::Record::add(const Record& more, double memory) {
  const double kept = memory / (memory + std::max(more.foretold, more.gained));
  gained = gained * kept + more.gained;
  foretold = foretold * kept + more.foretold;
}

void Scheduler::record(size_t arm, double gain, uint64_t work) {
  const Prior& prior = priors_[arm];
  const double patience = patience_[prior.family];
  const Record more{gain, prior.yield * static_cast<double>(work) / 1e6};
  arms_[arm].add(more, 8 * patience);
  families_[prior.family].add(more, 16 * patience);
}

void Scheduler::forget(double share) {
  for (std::vector<Record>* records : {&arms_, &families_}) {
    for (Record& record : *records)
      record.foretold -= std::min(share, 1.0) * std::max(record.foretold - record.gained, 0.0);
  }
}

}  // namespace cobeq::search
