// What traffic reached of a decision's rules and boundaries, and what its amendments change in it.
#pragma once

#include "cobeq/replay/replay.hpp"
#include "oracle.hpp"

namespace cobeq::replay {

/// `counts` has an entry for each rule of the decided model.
std::vector<formats::RuleHits> ruleHitsOf(const Model& model, const formats::Inventory& inventory,
                                          std::span<const uint64_t> counts);

class Coverage {
 public:
  Coverage(const ReplayJob& job, const Secrecy& secrecy);

  /// Records come in their order. Returns whether the sample keeps this one.
  bool add(const Prediction& prediction, std::span<const formats::BoundarySide* const> sides);

  /// Sets the run's rules, sides and amendments.
  void describe(formats::ParallelRun& run) const;
  const std::vector<formats::Object>& seeds() const { return seeds_; }

 private:
  struct Effect {
    uint64_t records = 0;
    std::map<std::string, Decimal> totals;
    std::map<std::string, uint64_t> changes;  ///< How many records are in each total.
  };

  void addEffect(const Prediction& prediction, const formats::Object& amended);
  void describeSides(formats::ParallelRun& run) const;

  const ReplayJob& job_;
  const Secrecy& secrecy_;
  target::FieldKinds kinds_;
  std::vector<uint64_t> hits_;  ///< For each of the decision's rules.
  uint64_t withoutRule_ = 0;
  std::set<const formats::BoundarySide*> watchable_;  ///< Those that the suite's own fixtures show.
  std::set<const formats::BoundarySide*> reached_;
  std::vector<formats::Object> seeds_;
  std::map<std::vector<uint32_t>, Effect> effects_;
};

}  // namespace cobeq::replay
