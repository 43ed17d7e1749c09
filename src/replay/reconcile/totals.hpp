// The control totals of a reconciliation: counts and exact sums, overall and by group.
#pragma once

#include <array>
#include <map>
#include <set>

#include "reconcile/reconcile_plan.hpp"
#include "reconcile/spill.hpp"

namespace cobeq::replay {

class ControlTotals {
 public:
  explicit ControlTotals(const ReconcilePlan& plan) : plan_(plan) {
    all_.sums.resize(plan.sums.size());
  }

  /// `values` are a record's kept ones. Throws an InputError if the groups get too many.
  void add(Side side, const formats::Object& values, const Secrets& secrets);
  /// After the last record of each key.
  void endKey();
  /// Once `run` has its groups of differences.
  void describe(formats::ParallelRun& run) const;

 private:
  /// How many keys add something to the legacy sum, the new one, and their difference.
  using Shares = std::array<uint64_t, 3>;

  struct Sum {
    std::array<Decimal, 2> sides;
    std::array<Decimal, 2> ofKey;  ///< Not yet in `sides`.
    Shares shares{};
  };

  struct Sums {
    std::array<uint64_t, 2> records{};
    std::vector<Sum> sums;
  };

  Sums* groupOf(const formats::Object& values, const Secrets& secrets);
  const std::string& nameOfSum(size_t at) const;
  /// The sums of one field that must be left out, so that no record's value follows from the rest.
  std::set<const Sum*> tellingOfOne(size_t at, const formats::ParallelRun& run) const;

  const ReconcilePlan& plan_;
  Sums all_;
  std::map<std::string, Sums> groups_;
  std::vector<Sums*> groupsOfKey_;
  std::set<size_t> hidden_;  ///< The sums of fields that have held a sensitive value.
  /// One amount may look like a piece of a sensitive value by chance, but not all of a field's.
  std::set<size_t> hasPiece_;
  std::set<size_t> hasOwnValue_;
  uint64_t notNumbers_ = 0;
};

}  // namespace cobeq::replay
