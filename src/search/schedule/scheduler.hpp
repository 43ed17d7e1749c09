// Shares work among ways of searching, by what each has lately gained for its work.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace cobeq::search {

/// An arm is one strategy on one kind of goal, and its yield is its gain for a million steps of
/// work. Arms of one family tend to fail together, so each learns from the others' results too.
/// No clock decides anything.
class Scheduler {
 public:
  struct Prior {
    double yield = 0;  ///< Over many programs.
    size_t family = 0;
  };

  /// `patience` has, for each family, the gain that must fail to come for its yields to halve.
  Scheduler(std::vector<Prior> priors, std::vector<double> patience);

  /// The arm with the highest yield of those that reach their floors; the first, if several have.
  /// Nothing if none does: the search has then stopped learning.
  std::optional<size_t> next(const std::function<double(size_t)>& floorOf) const;
  void record(size_t arm, double gain, uint64_t work);
  /// There are new goals, so a share of what has been learned no longer holds.
  void forget(double share);
  double yieldOf(size_t arm) const;

 private:
  /// What work has gained, and what the priors had foretold for it.
  struct Record {
    double gained = 0;
    double foretold = 0;

    void add(const Record& more, double memory);
  };

  std::vector<Prior> priors_;
  std::vector<double> patience_;
  std::vector<Record> arms_;
  std::vector<Record> families_;
};

}  // namespace cobeq::search
