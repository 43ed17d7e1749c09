// The control totals of a reconciliation: counts and exact sums, overall and by group.
#pragma once

#include <array>
#include <map>
#include <set>

#include "grain.hpp"
#include "spill.hpp"

namespace cobeq::replay {

class ControlTotals {
 public:
  explicit ControlTotals(const Grain& grain) : grain_(grain) {
    all_.sums.resize(grain.sums.size());
  }

  /// `values` are a record's kept ones. Throws an InputError if the groups get too many.
  void add(Side side, const suite::Object& values, const Secrets& secrets);
  void describe(suite::ParallelRun& run) const;

 private:
  struct Sums {
    std::array<uint64_t, 2> records{};
    std::vector<std::array<Decimal, 2>> sums;
  };

  Sums* groupOf(const suite::Object& values, const Secrets& secrets);
  void describe(const std::string& group, const Sums& sums, suite::ParallelRun& run) const;

  const Grain& grain_;
  Sums all_;
  std::map<std::string, Sums> groups_;
  std::set<size_t> hidden_;  ///< The sums of fields that have held a sensitive value.
  uint64_t notNumbers_ = 0;
};

}  // namespace cobeq::replay
